#include "server/protocols/bodies.h"

#include <zlib.h>

#include "pipeline/transcript/language.h"
#include "pipeline/transcript/speaker_turns.h"
#include "support/text.h"

namespace earful::server {
namespace {

double rounded(double value) {
    return std::round(value * 10'000) / 10'000;
}

double logprob_of(const Word& word) {
    return std::log(std::max(word.probability, 1e-6F));
}

/// As Whisper defines it. Clients take a high one for a model that has looped.
double compression_ratio(std::string_view text) {
    const auto plain = static_cast<uLong>(text.size());
    uLongf size = compressBound(plain);
    std::vector<Bytef> packed(size);
    if (compress(packed.data(), &size, reinterpret_cast<const Bytef*>(text.data()), plain) != Z_OK)
        throw std::bad_alloc();
    return rounded(static_cast<double>(text.size()) / static_cast<double>(size));
}

Json timed_word(const Word& word, std::string_view text) {
    return {{"word", text},
            {"start", to_seconds(word.time.start)},
            {"end", to_seconds(word.time.end)},
            {"probability", rounded(word.probability)}};
}

/// OpenAI calls strangers A, B and so on.
std::string letter_for(const std::string& speaker) {
    for (char letter = 'A'; letter <= 'Z'; ++letter) {
        if (speaker == numbered_speaker(static_cast<std::size_t>(letter - 'A') + 1))
            return {letter};
    }
    return speaker.empty() ? "A" : speaker;
}

Json verbose_segment(const Transcript::Segment& segment, std::size_t id, const Detail& detail) {
    std::vector<Token> tokens;
    double total = 0;
    Json words = Json::array();
    for (const Word& word : segment.words) {
        tokens.insert(tokens.end(), word.tokens.begin(), word.tokens.end());
        total += logprob_of(word);
        words.push_back(timed_word(word, word.text));
    }
    // What is not speech has been left out already, so nothing that remains is likely to be
    // silence.
    Json value{
        {"id", id},
        {"seek", 0},
        {"start", to_seconds(segment.time.start)},
        {"end", to_seconds(segment.time.end)},
        {"text", segment.text},
        {"tokens", tokens},
        {"temperature", 0.0},
        {"avg_logprob",
         rounded(total / static_cast<double>(std::max<std::size_t>(1, segment.words.size())))},
        {"compression_ratio", compression_ratio(trim(segment.text))},
        {"no_speech_prob", 0.0}};
    if (detail.has_words_in_segments) value["words"] = std::move(words);
    if (!segment.speaker.empty()) value["speaker"] = letter_for(segment.speaker);
    return value;
}

Json common_body(const Outcome& outcome) {
    Json body{{"text", outcome.transcript.text()},
              {"usage", usage_of(outcome.transcript.duration)}};
    if (!outcome.warnings.empty()) body["warnings"] = outcome.warnings;
    return body;
}

}  // namespace

Json usage_of(Samples audio) {
    return {{"type", "duration"}, {"seconds", to_seconds(audio)}};
}

Json plain_body(const Outcome& outcome, const Detail& detail) {
    Json body = common_body(outcome);
    if (!outcome.transcript.language.empty())
        body["languages"].push_back({{"code", outcome.transcript.language}});
    if (!detail.has_logprobs) return body;
    Json& logprobs = body["logprobs"] = Json::array();
    for (const Transcript::Segment& segment : outcome.transcript.segments) {
        for (const Word& word : segment.words)
            logprobs.push_back(
                {{"token", word.text},
                 {"logprob", rounded(logprob_of(word))},
                 {"bytes", std::vector<std::uint8_t>(word.text.begin(), word.text.end())}});
    }
    return body;
}

Json verbose_body(const Outcome& outcome, const Detail& detail) {
    const Transcript& transcript = outcome.transcript;
    const bool is_translation = transcript.task == Task::translate;
    Json body = common_body(outcome);
    body["task"] = is_translation ? "translate" : "transcribe";
    body["language"] =
        ascii_lowercase(name_of_language(is_translation ? "en" : transcript.language));
    body["duration"] = to_seconds(transcript.duration);
    Json segments = Json::array();
    Json words = Json::array();
    for (const Transcript::Segment& segment : transcript.segments) {
        segments.push_back(verbose_segment(segment, segments.size(), detail));
        if (!detail.has_words) continue;
        for (const Word& word : segment.words) words.push_back(timed_word(word, trim(word.text)));
    }
    body["segments"] = std::move(segments);
    if (detail.has_words) body["words"] = std::move(words);
    return body;
}

Json diarized_body(const Outcome& outcome) {
    Json body = common_body(outcome);
    body["task"] = "transcribe";
    body["duration"] = to_seconds(outcome.transcript.duration);
    Json& segments = body["segments"] = Json::array();
    for (const Transcript::Segment& segment : outcome.transcript.segments)
        segments.push_back({{"type", "transcript.text.segment"},
                            {"id", fmt::format("seg_{}", segments.size())},
                            {"start", to_seconds(segment.time.start)},
                            {"end", to_seconds(segment.time.end)},
                            {"text", segment.text},
                            {"speaker", letter_for(segment.speaker)}});
    return body;
}

Json error_body(const Refusal& refusal) {
    const char* type = refusal.status() == 429 ? "rate_limit_error" : "invalid_request_error";
    return {{"error",
             {{"message", refusal.what()},
              {"type", refusal.status() >= 500 ? "server_error" : type},
              {"param", nullptr},
              {"code", refusal.code() == nullptr ? Json() : Json(refusal.code())}}}};
}

std::string content_type_of(const TranscriptFormat& format) {
    if (format.name == "json") return "application/json";
    if (format.name == "vtt") return "text/vtt; charset=utf-8";
    // A page is for saving, so a browser must not take it for one of the server's own.
    return format.is_text ? "text/plain; charset=utf-8" : "application/octet-stream";
}

Response formatted(const Transcript& transcript, const std::string& format) {
    const TranscriptFormat& found = find_transcript_format(format);
    return {200, content_type_of(found), found.write(transcript, {})};
}

}  // namespace earful::server
