#pragma once

#include <atomic>
#include <mutex>
#include <optional>

#include "audio/audio_store.h"
#include "support/cancellation.h"

namespace earful {

/// Plays stretches of a store on the default output. One thread runs it, and others steer it.
class Player {
public:
    /// `audio` must outlive this object.
    Player(const AudioStore& audio, Interval time)
        : audio_(audio), wanted_(time), heard_(time.start) {}

    /// Returns at the end of the stretch, or when cancelled. Throws Error if there is no output.
    void run(const Cancellation& cancellation);
    /// Goes on with another stretch. Returns false if it is too late, because `run` is ending.
    bool jump_to(Interval time);
    /// What the loudspeaker has reached.
    Samples position() const { return heard_; }

private:
    /// Ends the run if there is none and `is_idle`.
    std::optional<Interval> take_request(bool is_idle);

    const AudioStore& audio_;
    std::mutex mutex_;  ///< Guards the next two.
    std::optional<Interval> wanted_;
    bool has_ended_ = false;
    std::atomic<Samples> heard_;
};

}  // namespace earful
