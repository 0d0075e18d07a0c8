#include <earful/live.h>

#include "audio/capture/device_producer.h"
#include "audio/live/pushed_audio.h"
#include "conversions.h"
#include "models/hub/catalogue.h"
#include "pipeline/engine/engine.h"

namespace earful::v1 {
namespace {

using Type = LiveEvent::Type;

LiveEvent timed(Type type, std::string text, Interval time) {
    return {type, std::move(text), to_seconds(time.start), to_seconds(time.end)};
}

struct ToPublic {
    using Result = std::optional<LiveEvent>;

    Result operator()(const ListeningEvent& /*event*/) const { return std::nullopt; }
    Result operator()(const DraftEvent& event) const { return LiveEvent{Type::draft, event.text}; }
    Result operator()(const CommitEvent& event) const {
        LiveEvent commit = timed(Type::commit, event.text(), event.time());
        if (event.timed_words) commit.words = api::to_public(event.words);
        return commit;
    }
    Result operator()(const EndEvent& event) const { return timed(Type::end, "", event.time); }
    Result operator()(const GapEvent& event) const {
        return timed(Type::gap, event.reason, event.time);
    }
    Result operator()(const Notice& event) const {
        return LiveEvent{.type = Type::notice, .text = event.text, .is_warning = event.is_warning};
    }
};

earful::LiveOptions inner_options(const LiveOptions& options) {
    earful::LiveOptions inner{options.model,
                              options.vad.empty() ? default_for(Duty::live_gate) : options.vad,
                              options.language};
    inner.hints = options.hints;
    inner.checks_replacements = true;
    if (!options.style.empty()) inner.style = style_named(options.style);
    return inner;
}

}  // namespace

class Live::State {
public:
    explicit State(const LiveOptions& options)
        : engine(api::shared_engine(options.threads, options.precision)),
          session(engine->open_stream(inner_options(options), open_source(options))) {}

    std::optional<PushedAudio> pushed;
    std::shared_ptr<Engine> engine;
    std::unique_ptr<LiveSession> session;

private:
    std::vector<std::unique_ptr<Producer>> open_source(const LiveOptions& options) {
        if (options.push_rate == 0) {
            DeviceRequest request;
            if (!options.device.empty()) request.names = {options.device};
            return open_devices(choose_devices(request));
        }
        if (!options.device.empty())
            fail<UsageError>("push_rate contradicts device; give one or the other");
        std::vector<std::unique_ptr<Producer>> producers;
        producers.push_back(pushed.emplace(options.push_rate).producer());
        return producers;
    }
};

Live::Live(const LiveOptions& options)
    : state_(api::guarded([&] { return std::make_unique<State>(options); })) {}
Live::Live(Live&&) noexcept = default;
Live& Live::operator=(Live&&) noexcept = default;
Live::~Live() = default;

void Live::push(std::span<const float> samples) {
    if (!state_->pushed) throw Error("a device is being listened to; set push_rate to push audio");
    state_->pushed->push(samples);
}

void Live::stop() {
    state_->pushed ? state_->pushed->finish() : state_->session->stop();
}

std::optional<std::vector<LiveEvent>> Live::next(double seconds) {
    return api::guarded([&]() -> std::optional<std::vector<LiveEvent>> {
        const auto inner = state_->session->next(
            std::chrono::milliseconds(api::to_samples(seconds, "a wait") / milliseconds(1)));
        if (!inner) return std::nullopt;
        std::vector<LiveEvent> events;
        for (const earful::LiveEvent& event : *inner) {
            if (auto own = std::visit(ToPublic(), event)) events.push_back(*std::move(own));
        }
        return events;
    });
}

}  // namespace earful::v1
