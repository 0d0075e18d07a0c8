#include <earful/transcriber.h>

#include "call.h"
#include "pipeline/text/changed_names.h"
#include "pipeline/text/stray_names.h"

namespace earful::v1 {
namespace {

Timing timing_named(const std::string& name) {
    if (name.empty()) return Timing::automatic;
    if (name != "word" && name != "segment")
        fail<UsageError>("there is no timing \"{}\"; give word or segment", name);
    return name == "word" ? Timing::word : Timing::segment;
}

earful::TranscriberOptions inner_options(const TranscriberOptions& options) {
    if (options.beam > most_beams)
        fail<UsageError>("a beam of {} is too wide; give up to {}", options.beam, most_beams);
    if (options.batch_size > largest_batch)
        fail<UsageError>("a batch of {} is too large; give up to {}", options.batch_size,
                         largest_batch);
    earful::TranscriberOptions inner;
    inner.model = options.model;
    if (!options.vad.empty()) inner.gate = options.vad;
    inner.language = options.language;
    inner.translate = options.translate;
    inner.beams = std::max(options.beam, 1U);
    inner.hints = options.hints;
    if (!options.style.empty()) inner.style = style_named(options.style);
    inner.timing = timing_named(options.timing);
    inner.aligner = options.aligner;
    inner.batch_size = options.batch_size;
    const unsigned most = options.most_speakers > 0 ? options.most_speakers : options.speaker_count;
    if (options.speakers || most > 0 || !options.voices.empty())
        inner.speakers = api::speaker_options(options.speaker_count, most, options.voices);
    return inner;
}

}  // namespace

class Transcriber::State {
public:
    State(TranscriberOptions options, const Watch& watch)
        : warning(std::move(options.warning)),
          engine(api::shared_engine(options.threads, options.precision)) {
        api::Call call(watch, warning);
        plan = engine->plan(inner_options(options), call, call.cancellation());
        replacements = parse_term_lists(options.hints).replacements;
    }

    Warning warning;
    std::shared_ptr<Engine> engine;
    std::shared_ptr<FilePlan> plan;
    std::vector<Replacement> replacements;
};

Transcriber::Transcriber(TranscriberOptions options, const Watch& watch)
    : state_(api::guarded([&] { return std::make_unique<State>(std::move(options), watch); })) {}
Transcriber::Transcriber(Transcriber&&) noexcept = default;
Transcriber& Transcriber::operator=(Transcriber&&) noexcept = default;
Transcriber::~Transcriber() = default;

Transcript Transcriber::transcribe(const std::string& path, const Progress& progress) {
    return transcribe(Audio{Audio::Path{path}}, Watch{progress});
}

Transcript Transcriber::transcribe(const Audio& audio, const Watch& watch) {
    return api::guarded([&] {
        api::Call call(watch, state_->warning);
        const auto job =
            state_->engine->submit(state_->plan, call.open(audio, Observer::nobody()), call);
        earful::Transcript transcript = job->wait(call, [&](Samples done) { call.report(done); });
        if (!std::holds_alternative<Audio::Path>(audio.content)) transcript.source.clear();
        if (!state_->replacements.empty()) {
            ChangedNames(nullptr, {}, state_->replacements, call)
                .follow(transcript, std::filesystem::path(transcript.source).stem().string());
            drop_stray_names(transcript, call);
        }
        return api::to_public(transcript);
    });
}

}  // namespace earful::v1
