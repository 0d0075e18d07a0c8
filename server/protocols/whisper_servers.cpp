#include <algorithm>

#include "pipeline/transcript/language.h"
#include "server/protocols/bodies.h"
#include "server/protocols/form.h"
#include "server/protocols/routes.h"
#include "support/text.h"

namespace earful::server {
namespace {

/// Bazarr sends bare samples, and says that they need no encoding.
void note_raw_audio(Form& form) {
    if (!form.fields.one("encode").empty() && !form.fields.is_on("encode"))
        form.audio->raw.emplace();
}

/// For how long each language is spoken, with those that no model here can write.
std::map<std::string, Samples> languages_in(const Transcript& transcript) {
    std::map<std::string, Samples> lengths;
    for (const Transcript::Segment& segment : transcript.segments)
        lengths[segment.language] += segment.time.length();
    for (const Transcript::Gap& gap : transcript.gaps) {
        const std::size_t code = gap.reason.find('(') + 1;
        if (is_language_gap(gap.reason))
            lengths[gap.reason.substr(code, gap.reason.find(')') - code)] += gap.time.length();
    }
    lengths.erase("");
    return lengths;
}

}  // namespace

void serve_inference(Exchange& exchange, Service& service) {
    Form form(exchange, service, "file");
    const Fields& fields = form.fields;
    const std::string format =
        fields.choice("response_format", {"json", "text", "srt", "vtt", "verbose_json"});
    Wish wish = form.wish();
    wish.translates = fields.is_on("translate");
    wish.is_for_subtitles = format == "srt" || format == "vtt";
    const Samples start = milliseconds(fields.whole_number("offset_t"));
    const Samples length = milliseconds(fields.whole_number("duration"));
    if (start + length > 0)
        form.audio->part = {start,
                            length > 0 ? start + length : std::numeric_limits<Samples>::max()};
    const Outcome outcome = form.transcribe(wish);
    if (format == "json") return exchange.respond(json_response(plain_body(outcome, {})));
    if (format == "verbose_json")
        return exchange.respond(
            json_response(verbose_body(outcome, {.has_words_in_segments = true})));
    exchange.respond(formatted(outcome.transcript, format == "text" ? "txt" : format));
}

void serve_asr(Exchange& exchange, Service& service) {
    Form form(exchange, service, "audio_file");
    const Fields& fields = form.fields;
    note_raw_audio(form);
    const std::string format = fields.choice("output", {"txt", "vtt", "srt", "tsv", "json"});
    Wish wish = form.wish();
    wish.translates = fields.choice("task", {"transcribe", "translate"}) == "translate";
    wish.prompt = fields.one("initial_prompt");
    wish.is_for_subtitles = format == "srt" || format == "vtt";
    const Detail detail{.has_words_in_segments = fields.is_on("word_timestamps")};
    const Outcome outcome = form.transcribe(wish);
    if (format != "json") return exchange.respond(formatted(outcome.transcript, format));
    Json body = verbose_body(outcome, detail);
    body["language"] = outcome.transcript.language;
    exchange.respond(json_response(body));
}

void serve_language_detection(Exchange& exchange, Service& service) {
    constexpr Samples enough_speech = milliseconds(20'000);
    Form form(exchange, service, "audio_file");
    note_raw_audio(form);
    Wish wish;
    wish.accepts_omissions = true;
    std::map<std::string, Samples> lengths;
    Samples total = 0;
    // A film may open with minutes of music.
    for (const Samples heard : {milliseconds(120'000), milliseconds(900'000)}) {
        form.audio->part = {0, heard};
        const Transcript transcript = form.transcribe(wish).transcript;
        lengths = languages_in(transcript);
        total = 0;
        for (const auto& [language, length] : lengths) total += length;
        if (total >= enough_speech || transcript.duration < heard) break;
    }
    if (total == 0)
        return exchange.respond(json_response(
            {{"detected_language", "undetermined"}, {"language_code", "und"}, {"confidence", 0}}));
    const auto& [code, length] =
        *std::ranges::max_element(lengths, {}, [](const auto& one) { return one.second; });
    exchange.respond(
        json_response({{"detected_language", ascii_lowercase(name_of_language(code))},
                       {"language_code", code},
                       {"confidence", static_cast<double>(length) / static_cast<double>(total)}}));
}

}  // namespace earful::server
