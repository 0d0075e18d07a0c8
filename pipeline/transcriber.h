#pragma once

#include <memory>
#include <string>

#include "audio/audio_reader.h"
#include "models/vad/detectors.h"
#include "pipeline/progress.h"
#include "pipeline/transcript.h"

namespace earful {

struct TranscriberOptions {
    std::string model = default_model(Role::recogniser);
    std::string gate = default_model(Role::gate);
    std::string language;  ///< Empty to detect it.
};

/// A gate and a recogniser, loaded once for any number of recordings. One thread at a time.
class Transcriber {
public:
    /// Checks the request, then downloads and loads. The references must outlive this object.
    Transcriber(const TranscriberOptions& options, Compute& compute, Observer& observer,
                const Cancellation& cancellation);

    Transcript transcribe(AudioReader& audio, const ProgressSink& progress);

private:
    std::string model_;
    Precision precision_;
    const Cancellation& cancellation_;
    std::string language_;
    NamedDetector detector_;
    std::unique_ptr<Recogniser> recogniser_;
};

}  // namespace earful
