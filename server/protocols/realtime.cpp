#include "audio/live/pushed_audio.h"
#include "server/protocols/bodies.h"
#include "server/protocols/realtime_items.h"
#include "server/protocols/realtime_settings.h"
#include "server/protocols/routes.h"
#include "server/reading/fields.h"
#include "server/reading/pcm.h"

namespace earful::server {
namespace {

/// Turns that the server finds go through a live session. Those that the client ends are files.
class RealtimeSession {
public:
    RealtimeSession(WebSocket& socket, Service& service, RealtimeSettings settings)
        : socket_(socket), service_(service), settings_(std::move(settings)), items_(socket) {}

    void run() {
        constexpr Patience moment{10};
        items_.send("session.created", {{"session", settings_.as_json()}});
        while (!service_.draining.requested()) step(live_ ? moment : wake_interval);
        // What the client has sent already is still heard.
        const auto deadline = std::chrono::steady_clock::now() + longest_stall;
        while (socket_.has_message(moment) && std::chrono::steady_clock::now() < deadline) step({});
        guarded([&](Json& /*cause*/) {
            const bool is_cut_off = std::chrono::steady_clock::now() >= deadline;
            end_turn();
            if (is_cut_off)
                refuse(503, "the server is stopping; send the audio from {} s on again",
                       to_seconds(origin_));
        });
        socket_.close();
    }

private:
    struct Live {
        explicit Live(int rate) : audio(rate) {}

        PushedAudio audio;
        PcmReader reader;
        std::unique_ptr<LiveSession> session;
        std::int64_t frames = 0;  ///< Pushed so far, at the client's rate.
    };

    void step(Patience patience) {
        service_.aborting.throw_if_requested();
        const bool has_message = socket_.has_message(patience);
        guarded([&](Json& cause) {
            if (has_message) obey(object_in(socket_.take()), cause);
            if (live_) relay({});
        });
    }

    /// An error ends no session. `work` may say which of the client's events it is for.
    void guarded(const std::function<void(Json&)>& work) {
        Json cause;
        try {
            work(cause);
        } catch (...) {
            Json error = error_body(current_refusal());
            error["error"]["event_id"] = cause;
            items_.send("error", std::move(error));
        }
    }

    void check_client() {
        service_.aborting.throw_if_requested();
        socket_.has_message({});
    }

    void obey(const Json& event, Json& cause) {
        if (event.contains("event_id")) cause = text_at(event, "event_id");
        const std::string type = text_at(event, "type");
        if (type == "input_audio_buffer.append")
            return append(base64_decoded(text_at(event, "audio")));
        if (type == "session.update") return update(settings_.updated(object_at(event, "session")));
        if (type == "input_audio_buffer.commit") {
            const std::size_t before = items_.committed();
            end_turn();
            // Clients take an error for the end, and they wait for an answer.
            if (items_.committed() == before) items_.complete(items_.commit(), {});
            return;
        }
        if (type != "input_audio_buffer.clear")
            throw Refusal(400,
                          "the event's type is unknown; send session.update, or "
                          "input_audio_buffer.append, .commit or .clear",
                          "invalid_value");
        items_.forget_open();
        drop_turn();
        items_.send("input_audio_buffer.cleared");
    }

    void update(RealtimeSettings next) {
        service_.wait_for_models({[this] { check_client(); }});
        service_.models.plan(next.wish, false, service_.aborting);  // Refuses what cannot be met.
        const bool is_same_audio =
            next.finds_turns == settings_.finds_turns && next.format == settings_.format;
        const bool is_same =
            next.as_json() == settings_.as_json() && next.wish.hints() == settings_.wish.hints();
        if (live_ ? !is_same : !is_same_audio) end_turn();
        settings_ = std::move(next);
        Json event{{"session", settings_.as_json()}};
        WarningList warnings;
        settings_.wish.warn_of_unused_parts(warnings);
        if (!warnings.all.empty()) event["warnings"] = warnings.all;
        items_.send("session.updated", std::move(event));
    }

    void append(std::string_view bytes) {
        constexpr std::size_t piece = 32'000;
        // Past this, the client waits. A live session that falls far behind would drop speech.
        constexpr Samples most_ahead = milliseconds(10'000);
        if (bytes.empty()) return;
        if (!settings_.finds_turns) {
            if (!turn_) turn_.emplace(service_.largest_upload()).raw = settings_.format;
            return turn_->add(bytes);
        }
        if (!live_) start_listening();
        for (std::size_t at = 0; at < bytes.size(); at += piece) {
            const std::vector<float> samples =
                live_->reader.read(bytes.substr(at, piece), settings_.format);
            live_->audio.push(samples);
            live_->frames += std::ssize(samples);
            for (LiveStatus status = live_->session->status();
                 std::max(pushed() - status.position, status.lag) > most_ahead &&
                 relay(Patience(10));)
                status = live_->session->status();
        }
    }

    void start_listening() {
        service_.wait_for_models({[this] { check_client(); }});
        auto live = std::make_unique<Live>(settings_.format.rate);
        live->session = service_.models.listen(settings_.wish, live->audio.producer());
        live_ = std::move(live);
    }

    Samples pushed() const { return live_->frames * sample_rate / settings_.format.rate; }

    /// Returns whether the live session goes on.
    bool relay(Patience patience) try {
        check_client();
        const auto events = live_->session->next(patience);
        if (!events) return false;
        for (const LiveEvent& event : *events) items_.follow(event, origin_);
        return true;
    } catch (const Error&) {
        drop_turn();
        throw;
    }

    Samples length_of_turn() const {
        const int width = settings_.format.encoding == "s16le" ? 2 : 1;
        return static_cast<Samples>(turn_->size()) / width * sample_rate / settings_.format.rate;
    }

    void end_turn() {
        if (live_) {
            live_->audio.finish();
            while (relay(wake_interval)) {
            }
            service_.metrics.audio += pushed();
        } else if (turn_ && length_of_turn() > 0) {
            const std::string id = items_.commit();
            try {
                const Outcome outcome =
                    service_.transcribe(*turn_, settings_.wish, {[this] { check_client(); }});
                items_.complete(id, outcome);
            } catch (...) {
                items_.fail(id, current_refusal());
            }
        }
        drop_turn();
    }

    void drop_turn() {
        if (live_) origin_ += pushed();
        if (turn_) origin_ += length_of_turn();
        live_.reset();
        turn_.reset();
        items_.close_all();
    }

    WebSocket& socket_;
    Service& service_;
    RealtimeSettings settings_;
    RealtimeItems items_;
    Samples origin_ = 0;  ///< How much audio came before the present session or turn.
    std::unique_ptr<Live> live_;
    std::optional<Spool> turn_;
};

}  // namespace

void serve_realtime(Exchange& exchange, Service& service) {
    constexpr std::size_t most_sessions = 16;
    const Places::Hold place(service.metrics.live_sessions);
    place.refuse_beyond(most_sessions);
    RealtimeSettings settings;
    // A client may name the model of a conversation here, which says nothing of transcription.
    if (const std::string model = Fields(exchange.query()).one("model"); !model.starts_with("gpt-"))
        settings.wish.model = service.models.find(model).id;
    const bool names_protocol =
        exchange.header("sec-websocket-protocol").find("realtime") != std::string::npos;
    WebSocket socket(exchange, names_protocol ? "realtime" : "");
    RealtimeSession(socket, service, std::move(settings)).run();
}

}  // namespace earful::server
