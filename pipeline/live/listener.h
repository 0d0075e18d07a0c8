#pragma once

#include <deque>
#include <memory>
#include <span>
#include <vector>

#include "models/speech_detector.h"
#include "pipeline/gate/audio_history.h"
#include "pipeline/gate/segmenter.h"
#include "pipeline/live/leak_detector.h"
#include "pipeline/live/utterance.h"

namespace earful {

/// Gates one source's audio into utterances. It runs behind the audio by as much as its detector
/// looks ahead.
class Listener {
public:
    /// `leaks`, if not null, vetoes frames. It, `policy` and `serials`, which numbers the
    /// utterances, must outlive this object.
    Listener(const DetectorModel& model, const LeakDetector* leaks, const LivePolicy& policy,
             std::size_t& serials);

    void hear(std::span<const float> samples);
    /// Judges the frames for which the detector and `leaks` are ready.
    void judge();
    /// Judges all that it has heard, and closes any utterance. More audio may still follow.
    void flush();
    /// Passes over more silence, after so much that nothing is open or undecided.
    void skip_silence(std::int64_t frames);

    /// Oldest first; only the last may be open. The owner removes them.
    std::deque<Utterance>& utterances() { return utterances_; }
    const std::deque<Utterance>& utterances() const { return utterances_; }
    bool in_speech() const { return !utterances_.empty() && !utterances_.back().closed(); }
    /// How much speech no pass has seen.
    Samples backlog() const;
    Samples position() const { return history_.end(); }
    Samples judged_until() const { return frame_ * detector_hop; }
    /// Where the latest utterance's speech ended, or zero.
    Samples last_speech() const { return last_speech_; }

private:
    void judge_frame(float probability);
    void close(Utterance& utterance);

    const DetectorModel* model_;
    std::unique_ptr<SpeechDetector> detector_;
    const LeakDetector* leaks_;
    const LivePolicy* policy_;
    std::size_t* serials_;
    SegmentRules rules_;
    AudioHistory history_;
    std::vector<float> unjudged_;
    std::deque<float> latest_;  ///< The probabilities that are smoothed over.
    std::int64_t frame_ = 0;
    std::int64_t active_run_ = 0;
    Samples last_speech_ = 0;
    Samples used_until_ = 0;   ///< By a closed utterance.
    std::vector<float> lead_;  ///< For the next utterance.
    std::deque<Utterance> utterances_;
};

}  // namespace earful
