#include "pipeline/transcriber.h"

#include "models/families.h"
#include "pipeline/language.h"
#include "pipeline/window_decoder.h"
#include "pipeline/window_stream.h"

namespace earful {

Transcriber::Transcriber(const TranscriberOptions& options, Compute& compute, Observer& observer,
                         const Cancellation& cancellation)
    : model_(options.model), precision_(compute.precision()), cancellation_(cancellation) {
    const auto source = find_recogniser(options.model, observer, cancellation);
    language_ = choose_language(options.language, source->capabilities(), options.model);
    detector_ = load_detector(options.gate, compute, observer, cancellation);
    recogniser_ = source->load(compute, cancellation);
}

Transcript Transcriber::transcribe(AudioReader& audio, const ProgressSink& progress) {
    WindowDecoder decoder(*recogniser_, language_, cancellation_);
    // A window in the batch has been encoded, which is about half of its work.
    const auto report = [&] { progress(audio.position() - decoder.backlog() / 2); };
    for_each_window(
        audio, *detector_.model, recogniser_->capabilities().longest_clip,
        [&](Window window) { decoder.submit(std::move(window)); }, report);
    while (decoder.advance()) report();

    Transcript transcript;
    transcript.source = audio.source();
    transcript.duration = audio.position();
    transcript.model = model_;
    transcript.precision = precision_;
    transcript.gate = detector_.name;
    transcript.language = decoder.language();
    transcript.segments = decoder.take_segments();
    return transcript;
}

}  // namespace earful
