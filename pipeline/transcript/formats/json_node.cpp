#include "pipeline/transcript/formats/json_node.h"

#include <set>

#include "support/error.h"
#include "support/json_depth.h"

namespace earful {
namespace {

/// Stops at a key that its object already has. The parser keeps only the last value of such a key,
/// and the user may have typed the first.
struct RepeatedKeyFinder final : nlohmann::json_sax<nlohmann::json> {
    bool start_object(std::size_t /*size*/) override { return open.emplace_back().empty(); }
    bool key(string_t& name) override { return open.back().insert(latest = name).second; }
    bool end_object() override {
        open.pop_back();
        return true;
    }

    bool null() override { return true; }
    bool boolean(bool /*value*/) override { return true; }
    bool number_integer(number_integer_t /*value*/) override { return true; }
    bool number_unsigned(number_unsigned_t /*value*/) override { return true; }
    bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return true; }
    bool string(string_t& /*value*/) override { return true; }
    bool binary(binary_t& /*value*/) override { return true; }
    bool start_array(std::size_t /*size*/) override { return true; }
    bool end_array() override { return true; }
    bool parse_error(std::size_t /*place*/, const std::string& /*token*/,
                     const nlohmann::json::exception& /*error*/) override {
        return false;
    }

    std::vector<std::set<std::string>> open;
    std::string latest;
};

}  // namespace

JsonNode::JsonNode(const nlohmann::json& value, const std::string& file, std::string place)
    : value_(value), file_(file), place_(std::move(place)) {
    if (!value.is_object()) refuse("is not an object");
}

nlohmann::json JsonNode::parse(std::string_view text, const std::string& file) {
    if (is_nested_too_deeply(text))
        fail("{} is nested too deeply; give JSON that Earful wrote", file);
    nlohmann::json value = nlohmann::json::parse(text);
    RepeatedKeyFinder finder;
    if (!nlohmann::json::sax_parse(text, &finder))
        fail("{} gives \"{}\" twice in one object; keep one of them", file, finder.latest);
    return value;
}

std::vector<std::string> JsonNode::keys() const {
    std::vector<std::string> all;
    for (const auto& item : value_.items()) all.push_back(item.key());
    return all;
}

std::string JsonNode::text(const char* key) const {
    if (has(key) && !value_.at(key).is_string())
        refuse(fmt::format("has a \"{}\" that is not text", key));
    return has(key) ? value_.at(key).get<std::string>() : "";
}

std::string JsonNode::required_text(const char* key) const {
    if (!has(key)) refuse(fmt::format("has no \"{}\"", key));
    return text(key);
}

double JsonNode::number(const char* key) const {
    if (!has(key) || !value_.at(key).is_number()) refuse(fmt::format("has no number \"{}\"", key));
    return value_.at(key).get<double>();
}

bool JsonNode::flag(const char* key) const {
    if (has(key) && !value_.at(key).is_boolean())
        refuse(fmt::format("has a \"{}\" that is neither true nor false", key));
    return has(key) && value_.at(key).get<bool>();
}

Samples JsonNode::position(const char* key, double unit) const {
    constexpr double latest_seconds = 1e8;
    const double seconds = number(key) * unit;
    if (seconds < 0 || seconds > latest_seconds)
        refuse(fmt::format("has \"{}\" at {} s", key, seconds));
    return milliseconds(std::llround(seconds * 1000));
}

Interval JsonNode::time(const char* start, const char* end, double unit) const {
    const Interval time{position(start, unit), position(end, unit)};
    if (time.length() < 0) refuse("ends before it starts");
    return time;
}

JsonNode JsonNode::child(const char* key) const {
    if (!has(key)) refuse(fmt::format("has no \"{}\"", key));
    return {value_.at(key), file_, place_of(key)};
}

std::vector<JsonNode> JsonNode::list(const char* key) const {
    std::vector<JsonNode> nodes;
    if (!has(key)) return nodes;
    if (!value_.at(key).is_array()) refuse(fmt::format("has a \"{}\" that is not a list", key));
    for (const nlohmann::json& item : value_.at(key))
        nodes.emplace_back(item, file_, fmt::format("{}[{}]", place_of(key), nodes.size()));
    return nodes;
}

std::vector<Word> JsonNode::words() const {
    std::vector<Word> words;
    for (const JsonNode& word : list("words")) {
        // WhisperX cannot time figures, and has another name for the probability.
        if (!word.has("start") && !word.has("end")) continue;
        const char* probability = word.has("score") ? "score" : "probability";
        words.push_back({word.required_text("word"),
                         word.time(),
                         word.has(probability) ? static_cast<float>(word.number(probability)) : 1,
                         {}});
    }
    return words;
}

Precision JsonNode::precision() const {
    return text("precision") == "f32" ? Precision::f32 : Precision::int8;
}

void JsonNode::check_version(int newest) const {
    if (has("version") && number("version") > newest) {
        fail("{} is in version {} of its format, which is newer than this program; update Earful",
             file_, number("version"));
    }
}

void JsonNode::refuse(std::string_view fault) const {
    fail("{}: {} {}; correct it, or give JSON that Earful wrote", file_,
         place_.empty() ? "the file" : place_, fault);
}

std::string JsonNode::place_of(const char* key) const {
    return place_.empty() ? key : fmt::format("{}.{}", place_, key);
}

}  // namespace earful
