#include "pipeline/files/serial_transcriber.h"

namespace earful {
namespace {

struct Outcome {
    std::optional<Transcript> transcript;
    std::string failure;
};

class Sink final : public RecordingSink {
public:
    Sink(const SerialTranscriber::Hooks& hooks, Observer& observer, Outcome& outcome)
        : hooks_(hooks), observer_(observer), outcome_(outcome) {}

    void progress(Samples done) override {
        if (hooks_.progress) hooks_.progress(done);
    }
    void warn(const std::string& message) override { observer_.warning(message); }
    void keep(const WindowResult& result) override {
        if (hooks_.keep) hooks_.keep(result);
    }
    void finish(Transcript transcript) override { outcome_.transcript = std::move(transcript); }
    void fail(const Error& error) override { outcome_.failure = error.what(); }

private:
    const SerialTranscriber::Hooks& hooks_;
    Observer& observer_;
    Outcome& outcome_;
};

}  // namespace

SerialTranscriber::SerialTranscriber(TranscriberOptions options, std::size_t threads,
                                     Observer& observer, const Cancellation& cancellation)
    : options_(std::move(options)),
      compute_(Precision::int8, threads),
      observer_(observer),
      cancellation_(cancellation) {
    engine();
}

SerialTranscriber::Engine& SerialTranscriber::engine() {
    return engine_ ? *engine_ : engine_.emplace(*this);
}

Transcript SerialTranscriber::transcribe(const std::string& path, Hooks hooks, Part part) {
    Engine& own = engine();
    auto audio = std::make_unique<AudioReader>(path, silent_, own.stop,
                                               DecoderOptions{.track = part.track}, part.channels);
    if (!part.only.empty()) audio->keep_only(std::move(part.only));
    Outcome outcome;
    try {
        own.transcriber.add(std::move(audio), std::make_unique<Sink>(hooks, observer_, outcome),
                            std::move(hooks.kept));
        own.transcriber.finish();
    } catch (...) {
        engine_.reset();
        throw;
    }
    if (!outcome.transcript) throw Error(outcome.failure);
    return *std::move(outcome.transcript);
}

}  // namespace earful
