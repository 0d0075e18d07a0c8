#include "pipeline/files/transcriber.h"

#include <earful/transcriber.h>

#include "conversions.h"
#include "pipeline/files/serial_transcriber.h"

namespace earful::v1 {
namespace {

earful::TranscriberOptions inner_options(const TranscriberOptions& options) {
    earful::TranscriberOptions inner;
    inner.model = options.model;
    if (!options.vad.empty()) inner.gate = options.vad;
    inner.language = options.language;
    inner.translate = options.translate;
    inner.hints = options.hints;
    return inner;
}

}  // namespace

class Transcriber::State {
public:
    explicit State(TranscriberOptions options)
        : relay(std::move(options.warning)),
          transcriber(inner_options(options), api::checked_threads(options.threads), relay,
                      Cancellation::never()) {}

    api::WarningRelay relay;
    SerialTranscriber transcriber;
};

Transcriber::Transcriber(TranscriberOptions options)
    : state_(api::guarded([&] { return std::make_unique<State>(std::move(options)); })) {}
Transcriber::Transcriber(Transcriber&&) noexcept = default;
Transcriber& Transcriber::operator=(Transcriber&&) noexcept = default;
Transcriber::~Transcriber() = default;

Transcript Transcriber::transcribe(const std::string& path, const Progress& progress) {
    return api::guarded([&] {
        return api::to_public(state_->transcriber.transcribe(
            path, {.progress = [&](Samples done) { api::report(progress, done); }}));
    });
}

}  // namespace earful::v1
