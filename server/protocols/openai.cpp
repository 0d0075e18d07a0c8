#include <algorithm>

#include "pipeline/transcript/formats/json.h"
#include "pipeline/transcript/speaker_turns.h"
#include "server/protocols/bodies.h"
#include "server/protocols/form.h"
#include "server/protocols/routes.h"
#include "support/text.h"

namespace earful::server {
namespace {

bool lists(const Fields& fields, const std::string& name, const char* value) {
    return std::ranges::count(fields.all(name), value) > 0;
}

void take_known_voices(const Fields& fields, SpeakerOptions& speakers) {
    constexpr std::size_t most_voices = 8;
    const auto names = fields.all("known_speaker_names");
    const auto recordings = fields.all("known_speaker_references");
    if (names.size() != recordings.size() || names.size() > most_voices)
        refuse(400,
               "known_speaker_names do not match known_speaker_references; give up to {} of each",
               most_voices);
    for (std::size_t i = 0; i < names.size(); ++i) {
        const std::string name = normalised(valid_utf8(names[i]));
        const std::size_t comma = recordings[i].find(',');
        if (name.empty() || is_numbered_speaker(name) || std::ranges::count(names, names[i]) > 1)
            refuse(400,
                   "a known speaker's name is empty, a number or a repeat; give each a name of "
                   "their own");
        if (!recordings[i].starts_with("data:") || comma == std::string::npos)
            refuse(400,
                   "a known speaker's recording is not a data URL; send it as "
                   "data:audio/wav;base64,...");
        Spool spool(recordings[i].size());
        spool.add(base64_decoded(std::string_view(recordings[i]).substr(comma + 1)));
        speakers.samples.emplace_back(name, spool.origin());
    }
}

void stream_transcript(Exchange& exchange, Form& form, const Wish& wish, const std::string& format,
                       const Detail& detail) {
    const auto send = [&](const Json& event) { exchange.stream(as_event(event)); };
    bool has_text = false;
    auto told = std::chrono::steady_clock::now();
    const Outcome outcome = form.transcribe(wish, [&](const std::string& text, Samples done) {
        if (!text.empty()) {
            const bool is_first = !std::exchange(has_text, true);
            send({{"type", "transcript.text.delta"},
                  {"delta", text.substr(is_first && text.front() == ' ' ? 1 : 0)}});
        }
        if (std::chrono::steady_clock::now() - told < std::chrono::seconds(1)) return;
        // Clients skip a comment, but it keeps them and any proxy from giving up.
        exchange.stream(fmt::format(": {}\n\n", to_seconds(done)));
        told = std::chrono::steady_clock::now();
    });
    if (format == "diarized_json") {
        const Json body = diarized_body(outcome);
        for (const Json& segment : body.at("segments")) send(segment);
    }
    Json last = plain_body(outcome, detail);
    last["type"] = "transcript.text.done";
    last.erase("usage");  // Here it could count only tokens.
    if (format == "earful_json") last["transcript"] = Json::parse(to_json(outcome.transcript));
    send(last);
}

void serve_audio(Exchange& exchange, Service& service, bool translates) {
    Form form(exchange, service, "file");
    const Fields& fields = form.fields;
    const std::string format = fields.choice(
        "response_format",
        {"json", "text", "srt", "vtt", "verbose_json", "diarized_json", "earful_json"});
    const Detail detail{
        .has_words = format == "verbose_json" && lists(fields, "timestamp_granularities", "word"),
        .has_logprobs = lists(fields, "include", "logprobs")};
    Wish wish = form.wish();
    wish.model = service.models.find(fields.one("model")).id;
    wish.translates = translates;
    wish.needs_word_times = detail.has_words;
    wish.is_for_subtitles = format == "srt" || format == "vtt";
    if (format == "diarized_json") wish.speakers.emplace();
    if (wish.speakers) take_known_voices(fields, *wish.speakers);

    if (fields.is_on("stream")) return stream_transcript(exchange, form, wish, format, detail);
    const Outcome outcome = form.transcribe(wish);
    if (format == "json") return exchange.respond(json_response(plain_body(outcome, detail)));
    if (format == "verbose_json")
        return exchange.respond(json_response(verbose_body(outcome, detail)));
    if (format == "diarized_json") return exchange.respond(json_response(diarized_body(outcome)));
    if (format == "text")
        return exchange.respond(
            {200, "text/plain; charset=utf-8", outcome.transcript.text() + '\n'});
    exchange.respond(formatted(outcome.transcript, format == "earful_json" ? "json" : format));
}

}  // namespace

void serve_transcription(Exchange& exchange, Service& service) {
    serve_audio(exchange, service, false);
}

void serve_translation(Exchange& exchange, Service& service) {
    serve_audio(exchange, service, true);
}

void serve_models(Exchange& exchange, Service& service) {
    const auto entry = [](const std::string& id) {
        return Json{{"id", id}, {"object", "model"}, {"created", 0}, {"owned_by", "earful"}};
    };
    if (constexpr std::string_view one = "/v1/models/"; exchange.path().size() > one.size()) {
        const std::string name = percent_decoded(exchange.path().substr(one.size()));
        service.models.find(name);
        return exchange.respond(json_response(entry(name)));
    }
    Json all = Json::array();
    for (const ServedModels::Model& model : service.models.all()) all.push_back(entry(model.id));
    all.push_back(entry("whisper-1"));
    exchange.respond(json_response({{"object", "list"}, {"data", all}}));
}

}  // namespace earful::server
