#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "support/clock.h"

namespace earful {

struct SpeechSegment {
    Interval time;
    /// How much of its end is the silence that closed it. Zero if it was cut for its length.
    Samples tail = 0;

    /// Without the tail.
    Interval voiced() const { return {time.start, time.end - tail}; }
    bool operator==(const SpeechSegment&) const = default;
};

/// Lengths are in frames of 10 ms.
struct SegmentRules {
    float threshold = 0;
    std::int64_t smoothing = 5;  ///< A frame is active when this many, up to it, average enough.
    std::int64_t shortest_speech = 0;
    std::int64_t shortest_silence = 20;
    std::int64_t longest_speech = 2000;
    /// The makers measure a long segment in seconds and truncate back to frames, which may lose
    /// one.
    bool truncates_times = false;
};

/// FireRedVAD's defaults for its two kinds of model.
inline constexpr SegmentRules offline_rules{.threshold = 0.4F, .shortest_speech = 20};
inline constexpr SegmentRules streaming_rules{.threshold = 0.5F, .shortest_speech = 8};

/// Turns probabilities of speech into ordered, disjoint segments, in bounded memory.
class Segmenter {
public:
    virtual ~Segmenter() = default;

    /// Takes the next frame's probability, and appends the segments that are now final.
    virtual void push(float probability, std::vector<SpeechSegment>& segments) = 0;
    /// The same, with how surely the frame is a voice. Not all rules ask.
    virtual void push_checked(float probability, float /*certainty*/,
                              std::vector<SpeechSegment>& segments) {
        push(probability, segments);
    }
    virtual void finish(Samples duration, std::vector<SpeechSegment>& segments) = 0;
    /// No segment still to come starts before this.
    virtual Samples settled() const = 0;
    /// How many sounds were dropped for their certainty.
    virtual std::size_t doubted() const { return 0; }
};

/// FireRedVAD's offline rules: segments that touch are merged, and long ones are cut at their least
/// speech-like frame.
std::unique_ptr<Segmenter> make_offline_segmenter(const SegmentRules& rules);
/// FireRedVAD's streaming rules: each segment is final at the frame that ends it.
std::unique_ptr<Segmenter> make_streaming_segmenter(const SegmentRules& rules);

}  // namespace earful
