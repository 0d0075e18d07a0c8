#include "pipeline/segmentation.h"

#include "pipeline/gate.h"

namespace earful {

Segmentation find_speech(AudioReader& audio, const NamedDetector& detector,
                         std::vector<float>* probabilities, const ProgressSink& progress) {
    Segmentation result{audio.source(), 0, detector.name, {}};
    Gate gate = Gate::for_segmenting(*detector.model);
    for (bool ended = false; !ended;) {
        const auto samples = audio.read();
        ended = samples.empty();
        const auto& found = ended ? gate.finish() : gate.push(samples);
        for (const SpeechSegment& segment : found.segments) result.speech.push_back(segment.time);
        if (probabilities != nullptr) {
            probabilities->insert(probabilities->end(), found.probabilities.begin(),
                                  found.probabilities.end());
        }
        progress(audio.position());
    }
    result.duration = audio.position();
    return result;
}

}  // namespace earful
