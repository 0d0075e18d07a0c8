
#include <earful/transcriber.h>

#include "conversions.h"
#include "pipeline/engine/engine.h"

namespace earful::v1 {
namespace {

earful::TranscriberOptions inner_options(const TranscriberOptions& options) {
    earful::TranscriberOptions inner;
    inner.model = options.model;
    if (!options.vad.empty()) inner.gate = options.vad;
    inner.language = options.language;
    inner.translate = options.translate;
    inner.hints = options.hints;
    if (!options.style.empty()) inner.style = style_named(options.style);
    if (options.speaker_count > most_speakers)
        fail("{} speakers are too many; give up to {}", options.speaker_count, most_speakers);
    if (options.speakers || options.speaker_count > 0 || !options.voices.empty())
        inner.speakers = SpeakerOptions{.voices = options.voices};
    if (options.speaker_count > 0)
        inner.speakers =
            SpeakerOptions{options.speaker_count, options.speaker_count, options.voices};
    return inner;
}

}  // namespace

class Transcriber::State {
public:
    explicit State(TranscriberOptions options)
        : relay(std::move(options.warning)),
          engine(Engine::shared(api::checked_threads(options.threads))),
          plan(engine->plan(inner_options(options), relay, Cancellation::never())) {}

    api::WarningRelay relay;
    std::shared_ptr<Engine> engine;
    std::shared_ptr<FilePlan> plan;
};

Transcriber::Transcriber(TranscriberOptions options)
    : state_(api::guarded([&] { return std::make_unique<State>(std::move(options)); })) {}
Transcriber::Transcriber(Transcriber&&) noexcept = default;
Transcriber& Transcriber::operator=(Transcriber&&) noexcept = default;
Transcriber::~Transcriber() = default;

Transcript Transcriber::transcribe(const std::string& path, const Progress& progress) {
    return api::guarded([&] {
        const auto job = state_->engine->submit(
            state_->plan, open_recording(path, Cancellation::never()), state_->relay);
        return api::to_public(
            job->wait(state_->relay, [&](Samples done) { api::report(progress, done); }));
    });
}

}  // namespace earful::v1
