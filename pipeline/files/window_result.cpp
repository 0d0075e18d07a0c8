#include "pipeline/files/window_result.h"

#include <nlohmann/json.hpp>

#include "support/json_depth.h"

namespace earful {
namespace {

using nlohmann::json;

Interval time_in(const json& row) {
    return {row.at(0), row.at(1)};
}

}  // namespace

std::string to_line(const WindowResult& result) {
    json segments = json::array();
    for (const auto& segment : result.segments) {
        json words = json::array();
        for (const Word& word : segment.words)
            words.push_back({word.time.start, word.time.end, word.text, word.probability});
        segments.push_back({segment.time.start, segment.time.end, segment.text, segment.language,
                            std::move(words)});
        if (!segment.model.empty()) segments.back().push_back(segment.model);
    }
    json gaps = json::array();
    for (const auto& gap : result.gaps) gaps.push_back({gap.time.start, gap.time.end, gap.reason});
    return json{{"lane", result.lane},
                {"time", {result.time.start, result.time.end}},
                {"vote", json::array({result.vote.language, result.vote.weight})},
                {"segments", std::move(segments)},
                {"gaps", std::move(gaps)}}
        .dump();
}

std::optional<WindowResult> window_result_in(std::string_view line) try {
    if (is_nested_too_deeply(line)) return std::nullopt;
    const json value = json::parse(line);
    WindowResult result{value.at("lane"),
                        time_in(value.at("time")),
                        {value.at("vote").at(0), value.at("vote").at(1)},
                        {},
                        {}};
    for (const json& row : value.at("segments")) {
        result.segments.push_back({time_in(row), row.at(2), row.at(3), {}});
        if (row.size() > 5) result.segments.back().model = row.at(5);
        for (const json& word : row.at(4))
            result.segments.back().words.push_back({word.at(2), time_in(word), word.at(3), {}});
    }
    for (const json& row : value.at("gaps")) result.gaps.push_back({time_in(row), row.at(2)});
    return result;
} catch (const json::exception&) {
    return std::nullopt;
}

}  // namespace earful
