#include "server/protocols/realtime_settings.h"

#include "audio/resampler.h"
#include "pipeline/live/policy.h"
#include "server/wire/refusal.h"
#include "support/text.h"

namespace earful::server {
namespace {

RawFormat raw_format_in(const Json& format) {
    const std::string type = text_at(format, "type");
    if (type == "audio/pcmu" || type == "audio/pcma")
        return {type == "audio/pcmu" ? "mulaw" : "alaw", 8000};
    if (!type.empty() && type != "audio/pcm")
        refuse(400, "the audio format is unknown; give audio/pcm, audio/pcmu or audio/pcma");
    return {.rate =
                number_at(format, "rate", 24'000, Resampler::lowest_rate, Resampler::highest_rate)};
}

Json format_json(const RawFormat& format) {
    if (format.encoding == "s16le") return {{"type", "audio/pcm"}, {"rate", format.rate}};
    return {{"type", format.encoding == "mulaw" ? "audio/pcmu" : "audio/pcma"}};
}

}  // namespace

RealtimeSettings RealtimeSettings::updated(const Json& session) const {
    if (const std::string type = text_at(session, "type"); !type.empty() && type != "transcription")
        refuse(400, R"(this server only transcribes; give the session the type "transcription")");
    RealtimeSettings next = *this;
    const Json& input = object_at(object_at(session, "audio"), "input");
    if (input.contains("format")) next.format = raw_format_in(object_at(input, "format"));
    if (input.contains("turn_detection")) next.finds_turns = !input.at("turn_detection").is_null();
    const Json& asked = object_at(input, "transcription");
    if (asked.contains("model")) next.wish.model = text_at(asked, "model");
    if (asked.contains("language")) next.wish.language = text_at(asked, "language");
    if (const auto all = texts_at(asked, "languages"); !all.empty())
        next.wish.language = join(all, ",");
    if (asked.contains("prompt")) next.wish.prompt = text_at(asked, "prompt");
    if (asked.contains("keywords")) next.wish.terms = texts_at(asked, "keywords");
    return next;
}

Json RealtimeSettings::as_json() const {
    const Json turns{{"type", "server_vad"},
                     {"prefix_padding_ms", LivePolicy::pre_roll / milliseconds(1)},
                     {"silence_duration_ms", LivePolicy::closing_pause / milliseconds(1)}};
    const Json transcription{{"model", wish.model.empty() ? "whisper-1" : wish.model},
                             {"language", wish.language.empty() ? Json() : Json(wish.language)}};
    const Json input{{"format", format_json(format)},
                     {"transcription", transcription},
                     {"turn_detection", finds_turns ? turns : Json()}};
    return {{"id", "sess_earful"},
            {"object", "realtime.transcription_session"},
            {"type", "transcription"},
            {"audio", {{"input", input}}}};
}

}  // namespace earful::server
