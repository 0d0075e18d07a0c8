#pragma once

#include "pipeline/speakers/observation.h"

namespace earful::speakers {

/// Cuts a recording into windows that overlap by half, and observes them. It holds only the audio
/// that waits for `work`, and two megabytes of observations for each hour. How the input is cut,
/// and when the work is done, never change the result. One thread at a time.
class Survey {
public:
    /// `networks` must outlive this object.
    Survey(const Networks& networks, std::size_t lanes) : networks_(networks), lanes_(lanes) {}

    void push(std::size_t lane, std::span<const float> samples);
    /// Whether enough has come to give each free thread a batch.
    bool has_work() const;
    void work(const Context& context) { observe_waiting(false, context); }
    /// Lane after lane, each in order.
    std::vector<Observation> finish(const Context& context);

    /// So far. Those of one lane are in order.
    std::span<const Observation> observations() const { return observations_; }
    Samples length(std::size_t lane) const { return lanes_[lane].length(); }

private:
    struct Lane {
        std::vector<float> audio;
        Samples start = 0;            ///< Of that audio.
        std::int64_t next_frame = 0;  ///< The next window's first.

        Samples length() const { return start + std::ssize(audio); }
    };

    std::vector<WindowAudio> waiting(bool has_ended) const;
    void observe_waiting(bool has_ended, const Context& context);

    const Networks& networks_;
    std::vector<Lane> lanes_;
    std::vector<Observation> observations_;
};

}  // namespace earful::speakers
