#include "pipeline/transcript/formats/json.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "pipeline/transcript/transcript.h"
#include "support/pattern.h"
#include "support/text.h"

namespace earful {
namespace {

using Json = nlohmann::ordered_json;

/// A path need not be valid UTF-8, so bad bytes are replaced. JSON allows the upper control
/// characters as they are, but a terminal would obey them.
std::string dumped(const Json& value) {
    static const Pattern control(R"([\x{7F}-\x{9F}])");
    return control.replaced(
        value.dump(-1, ' ', false, Json::error_handler_t::replace), [](std::string_view found) {
            return fmt::format("\\u{:04x}", static_cast<unsigned char>(found.back()));
        });
}

std::string line_of(const Json& value) {
    return dumped(value) + '\n';
}

Json text_or_null(const std::string& text) {
    return text.empty() ? Json() : Json(text);
}

Json words_json(const std::vector<Word>& words, const std::string& speaker) {
    Json list = Json::array();
    for (const Word& word : words) {
        list.push_back({{"word", word.text},
                        {"start", to_seconds(word.time.start)},
                        {"end", to_seconds(word.time.end)},
                        {"probability", std::round(word.probability * 1000.0) / 1000}});
        if (!speaker.empty()) list.back()["speaker"] = speaker;
    }
    return list;
}

Json segment_json(const Transcript::Segment& segment, std::size_t id) {
    Json value{{"id", id},
               {"start", to_seconds(segment.time.start)},
               {"end", to_seconds(segment.time.end)},
               {"text", trim(segment.text)},
               {"language", text_or_null(segment.language)},
               {"speaker", text_or_null(segment.speaker)},
               {"words", words_json(segment.words, segment.speaker)}};
    if (!segment.model.empty()) value["model"] = segment.model;
    if (segment.starts_paragraph) value["paragraph"] = true;
    return value;
}

Json timed(Interval time, const char* key, const std::string& value) {
    return {{"start", to_seconds(time.start)}, {"end", to_seconds(time.end)}, {key, value}};
}

Json event_json(const ListeningEvent& event) {
    Json sources = Json::array();
    for (const SourceInfo& source : event.sources) {
        sources.push_back(
            {{"speaker", event.sources.size() > 1 ? Json(name_of(source.kind)) : Json()},
             {"device", source.device},
             {"sample_rate", source.rate}});
    }
    Json listening{{"type", "listening"},
                   {"version", events_version},
                   {"device", event.sources.front().device},
                   {"sample_rate", event.sources.front().rate},
                   {"sources", std::move(sources)},
                   {"model", event.model},
                   {"precision", name_of(event.precision)},
                   {"vad", event.gate}};
    if (!event.timed_words) listening["timing"] = "segment";
    return listening;
}

Json event_json(const DraftEvent& event) {
    return {{"type", "draft"},
            {"text", trim(event.text)},
            {"speaker", text_or_null(event.speaker)},
            {"utterance", event.utterance}};
}

Json event_json(const CommitEvent& event) {
    Json commit{{"type", "commit"},
                {"text", event.text()},
                {"start", to_seconds(event.time().start)},
                {"end", to_seconds(event.time().end)},
                {"speaker", text_or_null(event.speaker)},
                {"utterance", event.utterance},
                {"language", text_or_null(event.language)}};
    if (!event.person.empty()) {
        commit["source"] = text_or_null(event.speaker);
        commit["speaker"] = event.person;
    }
    if (!event.model.empty()) commit["model"] = event.model;
    if (event.timed_words) commit["words"] = words_json(event.words, event.person);
    return commit;
}

Json event_json(const EndEvent& event) {
    return {{"type", "end"},
            {"start", to_seconds(event.time.start)},
            {"end", to_seconds(event.time.end)},
            {"speaker", text_or_null(event.speaker)},
            {"utterance", event.utterance}};
}

Json event_json(const GapEvent& event) {
    return {{"type", "gap"},
            {"start", to_seconds(event.time.start)},
            {"end", to_seconds(event.time.end)},
            {"reason", event.reason},
            {"speaker", text_or_null(event.speaker)}};
}

Json event_json(const Notice& /*notice*/) {
    return {};
}

}  // namespace

std::string to_json(const Transcript& transcript) {
    Json head{{"version", transcript_version}, {"source", transcript.source}};
    if (transcript.track > 0) {
        head["track"] = transcript.track;
        head["channels"] = transcript.has_split_channels ? "split" : "mix";
    }
    head.update(Json{{"duration", to_seconds(transcript.duration)},
                     {"model", transcript.model},
                     {"precision", name_of(transcript.precision)},
                     {"vad", transcript.gate},
                     {"task", transcript.task == Task::translate ? "translate" : "transcribe"},
                     {"timing", transcript.timed_words ? "word" : "segment"},
                     {"language", text_or_null(transcript.language)},
                     {"text", transcript.text()}});
    std::string line = dumped(head);
    // A segment at a time: a tree of all the words would take ten times their text.
    line.back() = ',';
    line += "\"segments\":[";
    for (std::size_t id = 0; id < transcript.segments.size(); ++id) {
        if (id > 0) line += ',';
        line += dumped(segment_json(transcript.segments[id], id));
    }
    Json gaps = Json::array();
    for (const auto& gap : transcript.gaps) {
        gaps.push_back(timed(gap.time, "reason", gap.reason));
        if (!gap.speaker.empty()) gaps.back()["speaker"] = gap.speaker;
    }
    line += "],\"gaps\":" + dumped(gaps);
    if (transcript.unspoken) {
        Json passages = Json::array();
        for (const auto& [place, text] : *transcript.unspoken)
            passages.push_back({{"text", text}, {"at", to_seconds(place)}});
        line += ",\"unspoken\":" + dumped(passages);
    }
    return line += "}\n";
}

std::string json_string(const std::string& text) {
    return dumped(text);
}

std::string json_seconds(Samples position) {
    return dumped(to_seconds(position));
}

std::string to_json(const LiveEvent& event) {
    const Json value = std::visit([](const auto& one) { return event_json(one); }, event);
    return value.is_null() ? "" : line_of(value);
}

}  // namespace earful
