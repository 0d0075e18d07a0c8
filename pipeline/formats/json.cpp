#include "pipeline/formats/json.h"

#include <nlohmann/json.hpp>

#include "pipeline/segmentation.h"
#include "pipeline/transcript.h"
#include "support/text.h"

namespace earful {
namespace {

using Json = nlohmann::ordered_json;

constexpr int transcript_version = 1;
constexpr int segments_version = 1;

/// A path need not be valid UTF-8, so bad bytes are replaced.
std::string line_of(const Json& value) {
    return value.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

Json text_or_null(const std::string& text) {
    return text.empty() ? Json() : Json(text);
}

Json segment_json(const Transcript::Segment& segment, std::size_t id) {
    Json words = Json::array();
    for (const Word& word : segment.words) {
        words.push_back({{"word", word.text},
                         {"start", to_seconds(word.time.start)},
                         {"end", to_seconds(word.time.end)},
                         {"probability", std::round(word.probability * 1000.0) / 1000}});
    }
    return {{"id", id},
            {"start", to_seconds(segment.time.start)},
            {"end", to_seconds(segment.time.end)},
            {"text", trim(segment.text)},
            {"language", text_or_null(segment.language)},
            {"speaker", nullptr},
            {"words", std::move(words)}};
}

Json timed(Interval time, const char* key, const std::string& value) {
    return {{"start", to_seconds(time.start)}, {"end", to_seconds(time.end)}, {key, value}};
}

}  // namespace

std::string to_json(const Transcript& transcript) {
    Json segments = Json::array();
    for (const auto& segment : transcript.segments) {
        segments.push_back(segment_json(segment, segments.size()));
    }
    Json gaps = Json::array();
    for (const auto& gap : transcript.gaps) gaps.push_back(timed(gap.time, "reason", gap.reason));
    return line_of({{"version", transcript_version},
                    {"source", transcript.source},
                    {"duration", to_seconds(transcript.duration)},
                    {"model", transcript.model},
                    {"precision", name_of(transcript.precision)},
                    {"vad", transcript.gate},
                    {"task", transcript.task == Task::translate ? "translate" : "transcribe"},
                    {"timing", transcript.timed_words ? "word" : "segment"},
                    {"language", text_or_null(transcript.language)},
                    {"text", transcript.text()},
                    {"segments", std::move(segments)},
                    {"gaps", std::move(gaps)}});
}

std::string to_json(const Segmentation& segmentation) {
    Json segments = Json::array();
    for (const Interval time : segmentation.speech)
        segments.push_back(timed(time, "label", "speech"));
    return line_of({{"version", segments_version},
                    {"source", segmentation.source},
                    {"duration", to_seconds(segmentation.duration)},
                    {"vad", segmentation.gate},
                    {"segments", std::move(segments)}});
}

}  // namespace earful
