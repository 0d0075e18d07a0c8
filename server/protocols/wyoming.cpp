#include "server/protocols/routes.h"
#include "server/reading/wyoming_events.h"
#include "server/service/guard.h"

namespace earful::server {
namespace {

Json artifact(const std::string& name, const std::string& description) {
    return {{"name", name},
            {"description", description},
            {"installed", true},
            {"version", nullptr},
            {"attribution", {{"name", "Earful"}, {"url", ""}}}};
}

Json wyoming_info(const ServedModels& served) {
    Json program = artifact("earful", "Local speech-to-text");
    for (const ServedModels::Model& model : served.all())
        program["models"].emplace_back(artifact(model.id, model.id))["languages"] =
            served.languages_of(model);
    program["supports_transcript_streaming"] = false;
    return {{"asr", Json::array({program})}};
}

RawFormat wyoming_format(const Json& data) {
    constexpr std::array encodings{"s8", "s16le", "s24le", "s32le"};
    return {encodings.at(static_cast<std::size_t>(number_at(data, "width", 2, 1, 4)) - 1),
            number_at(data, "rate", sample_rate, Resampler::lowest_rate, Resampler::highest_rate),
            number_at(data, "channels", 1, 1, 16)};
}

class WyomingSession {
public:
    WyomingSession(const Socket& socket, Service& service) : socket_(socket), service_(service) {}

    void run() {
        using std::chrono::steady_clock;
        if (!is_loopback(socket_.peer()) && !is_keyless_peer(socket_.peer(), service_.options))
            refuse(403,
                   "this address may not use Wyoming; have the server's owner allow it as a peer");
        WyomingReader reader;
        auto welcome = steady_clock::now();  // The last time that the server was not stopping.
        for (auto heard = steady_clock::now(); utterance_ || !service_.draining.requested();) {
            service_.aborting.throw_if_requested();
            if (!service_.draining.requested()) welcome = steady_clock::now();
            if (steady_clock::now() - std::min(heard, welcome) > longest_stall) {
                if (utterance_)
                    refuse(408, "the audio stalled, or the server is stopping; send it again");
                return;
            }
            if (std::string bytes; socket_.receive(bytes, wake_interval)) reader.push(bytes);
            for (; const auto event = reader.next(); heard = steady_clock::now()) obey(*event);
        }
    }

private:
    struct Utterance {
        explicit Utterance(Service& service)
            : place(service.metrics.requests), audio(service.largest_upload()) {
            service.admit(place, true);
        }

        Places::Hold place;
        Spool audio;
    };

    void send(const WyomingEvent& event) const { socket_.send(bytes_of(event)); }

    void obey(const WyomingEvent& event) {
        const auto& [type, data, payload] = event;
        if (type == "describe") send({"info", wyoming_info(service_.models)});
        if (type == "ping") send({"pong", {{"text", text_at(data, "text")}}});
        if (type == "audio-start") utterance_.emplace(service_);
        if (type == "audio-chunk") hear(wyoming_format(data), payload);
        if (type == "audio-stop") answer();
        if (type != "transcribe") return;
        wish_ = {text_at(data, "name"), text_at(data, "language"), false,
                 texts_at(data, "transcript_names")};
        for (std::string& term : texts_at(data, "transcript_terms"))
            wish_.terms.push_back(std::move(term));
    }

    void hear(const RawFormat& format, std::string_view samples) {
        Spool& audio = (utterance_ ? *utterance_ : utterance_.emplace(service_)).audio;
        if (audio.raw && *audio.raw != format)
            refuse(400, "the audio's format changed within an utterance; keep to one");
        audio.raw = format;
        audio.add(samples);
    }

    void answer() {
        const auto began = std::chrono::steady_clock::now();
        const auto [transcript, warnings] =
            utterance_ && utterance_->audio.size() > 0
                ? service_.transcribe(utterance_->audio, wish_, service_.attend(socket_))
                : Outcome();
        utterance_.reset();
        wish_ = {};
        service_.metrics.count("wyoming", 200, std::chrono::steady_clock::now() - began);
        send({"transcript",
              {{"text", transcript.text()},
               {"warnings", warnings},
               {"language", transcript.language.empty() ? Json() : Json(transcript.language)}}});
    }

    const Socket& socket_;
    Service& service_;
    Wish wish_;
    std::optional<Utterance> utterance_;
};

}  // namespace

void serve_wyoming(const Socket& socket, Service& service) {
    try {
        WyomingSession(socket, service).run();
    } catch (...) {
        const Refusal refusal = current_refusal();
        service.metrics.count("wyoming", refusal.status(), {});
        socket.send(bytes_of(
            {"error", {{"text", refusal.what()}, {"code", std::to_string(refusal.status())}}}));
    }
}

}  // namespace earful::server
