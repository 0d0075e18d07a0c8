#include "pipeline/formats/transcript_reader.h"

#include <nlohmann/json.hpp>

#include "pipeline/formats/json.h"
#include "pipeline/live/transcript_builder.h"
#include "support/error.h"
#include "support/json_depth.h"
#include "support/text.h"
#include "support/text_file.h"

namespace earful {
namespace {

using nlohmann::json;

constexpr double latest_seconds = 1e8;

/// An object of the file, and where it is for messages.
class Node {
public:
    Node(const json& value, const std::string& file, std::string place)
        : value_(value), file_(file), place_(std::move(place)) {
        if (!value.is_object()) refuse("is not an object");
    }

    bool has(const char* key) const { return value_.contains(key) && !value_.at(key).is_null(); }

    /// Empty if it is absent or null.
    std::string text(const char* key) const {
        if (has(key) && !value_.at(key).is_string())
            refuse(fmt::format("has a \"{}\" that is not text", key));
        return has(key) ? value_.at(key).get<std::string>() : "";
    }
    std::string required_text(const char* key) const {
        if (!has(key)) refuse(fmt::format("has no \"{}\"", key));
        return text(key);
    }
    double number(const char* key) const {
        if (!has(key) || !value_.at(key).is_number())
            refuse(fmt::format("has no number \"{}\"", key));
        return value_.at(key).get<double>();
    }
    Samples position(const char* key) const {
        const double seconds = number(key);
        if (seconds < 0 || seconds > latest_seconds)
            refuse(fmt::format("has \"{}\" at {} s", key, seconds));
        return milliseconds(std::llround(seconds * 1000));
    }
    Interval time() const {
        const Interval time{position("start"), position("end")};
        if (time.length() < 0) refuse("ends before it starts");
        return time;
    }
    std::vector<Node> list(const char* key) const {
        std::vector<Node> nodes;
        if (!has(key)) return nodes;
        if (!value_.at(key).is_array()) refuse(fmt::format("has a \"{}\" that is not a list", key));
        for (const json& item : value_.at(key))
            nodes.emplace_back(
                item, file_,
                fmt::format("{}{}[{}]", place_.empty() ? "" : place_ + ".", key, nodes.size()));
        return nodes;
    }
    void check_version(int newest) const {
        if (has("version") && number("version") > newest) {
            fail(
                "{} is in version {} of its format, which is newer than this program; update "
                "Earful",
                file_, number("version"));
        }
    }

    [[noreturn]] void refuse(std::string_view fault) const {
        fail("{}: {} {}; correct it, or give JSON that Earful wrote", file_,
             place_.empty() ? "the file" : place_, fault);
    }

private:
    const json& value_;
    const std::string& file_;
    std::string place_;
};

json parse(std::string_view text, const std::string& file) {
    if (is_nested_too_deeply(text))
        fail("{} is nested too deeply; give JSON that Earful wrote", file);
    return json::parse(text);
}

std::vector<Word> words_in(const Node& parent) {
    std::vector<Word> words;
    for (const Node& word : parent.list("words")) {
        words.push_back(
            {word.required_text("word"),
             word.time(),
             word.has("probability") ? static_cast<float>(word.number("probability")) : 1,
             {}});
    }
    return words;
}

Precision precision_in(const Node& node) {
    return node.text("precision") == "f32" ? Precision::f32 : Precision::int8;
}

Transcript from_document(const Node& root) {
    root.check_version(transcript_version);
    if (!root.has("segments")) root.refuse("has no \"segments\"");
    Transcript transcript;
    transcript.source = root.text("source");
    transcript.model = root.text("model");
    transcript.precision = precision_in(root);
    transcript.gate = root.text("vad");
    transcript.task = root.text("task") == "translate" ? Task::translate : Task::transcribe;
    transcript.timed_words = root.text("timing") == "word";
    transcript.language = root.text("language");
    for (const Node& node : root.list("segments")) {
        auto words = words_in(node);
        const std::string text(trim(node.required_text("text")));
        const bool spaced =
            words.empty() ? !starts_unspaced(text) : words.front().text.starts_with(' ');
        transcript.segments.push_back({node.time(), (spaced ? " " : "") + text,
                                       node.text("language"), std::move(words),
                                       node.text("speaker")});
    }
    for (const Node& gap : root.list("gaps"))
        transcript.gaps.push_back({gap.time(), gap.text("reason"), gap.text("speaker")});
    if (root.has("duration")) transcript.duration = root.position("duration");
    transcript.put_in_order();
    return transcript;
}

void add_event(const Node& event, TranscriptBuilder& builder) {
    const std::string type = event.required_text("type");
    const std::string speaker = event.text("speaker");
    if (type == "listening") {
        event.check_version(events_version);
        builder.add(ListeningEvent{{},
                                   event.text("model"),
                                   precision_in(event),
                                   event.text("vad"),
                                   event.text("timing") != "segment"});
    } else if (type == "commit") {
        auto words = words_in(event);
        if (words.empty()) words.push_back({event.required_text("text"), event.time(), 1, {}});
        builder.add(CommitEvent{speaker, 0, event.text("language"), std::move(words)});
    } else if (type == "end") {
        builder.add(EndEvent{speaker, 0, event.time()});
    } else if (type == "gap") {
        builder.add(GapEvent{speaker, event.time(), event.text("reason")});
    }
}

Transcript from_events(std::string_view text, const std::string& file) {
    TranscriptBuilder builder;
    const auto lines = lines_of(text);
    for (std::size_t i = 0; i < lines.size(); ++i) {
        const bool is_torn =
            i + 1 == lines.size() && !text.ends_with('\n') && !json::accept(lines[i]);
        if (is_torn) break;  // The session was killed as it wrote.
        if (!json::accept(lines[i]))
            fail("{}: event {} is not JSON; correct it or remove it", file, i + 1);
        add_event(Node(parse(lines[i], file), file, fmt::format("event {}", i + 1)), builder);
    }
    Transcript transcript = builder.transcript();
    transcript.source = file;
    for (const auto& segment : transcript.segments)
        transcript.duration = std::max(transcript.duration, segment.time.end);
    return transcript;
}

}  // namespace

Transcript read_transcript(const std::string& path) {
    return parse_transcript(read_text_file(path, largest_transcript_file),
                            path == "-" ? "standard input" : path);
}

Transcript parse_transcript(std::string_view text, const std::string& file) {
    if (trim(text).empty())
        fail("{} is empty; give a transcript from `earful transcribe -f json`", file);
    try {
        const std::string_view first = trim(text).substr(0, trim(text).find_first_of("\r\n"));
        if (first.find("\"type\"") != std::string_view::npos && json::accept(first) &&
            parse(first, file).contains("type")) {
            return from_events(text, file);
        }
        return from_document(Node(parse(text, file), file, ""));
    } catch (const json::parse_error& error) {
        const std::string_view before = text.substr(0, error.byte);
        fail(
            "{} is not one JSON transcript in UTF-8, at line {}; correct it, or make one with "
            "`earful transcribe -f json`",
            file, 1 + std::count(before.begin(), before.end() - (before.empty() ? 0 : 1), '\n'));
    } catch (const json::out_of_range&) {
        fail("{} holds a number that is too large; correct it", file);
    }
}

}  // namespace earful
