#pragma once

#include <limits>
#include <string>
#include <vector>

#include "audio/live/mailbox.h"

namespace earful {

/// Holds one device's audio to a timeline that other devices share, through drift, overruns and
/// loss. `now` is that timeline's present.
class DeviceClock {
public:
    explicit DeviceClock(Mailbox& mailbox) : mailbox_(mailbox) {}

    /// Posts `samples`, which end at about `now`. May change them by one sample.
    void deliver(std::vector<float>& samples, Samples now);
    /// Says that the device dropped audio, so that even a small shortfall is a hole.
    void note_overrun(Samples now);
    /// Says that there is no audio up to `now`, nor until the next delivery.
    void pass(Samples now, const std::string& reason);

private:
    void skip_to(Samples position, const std::string& reason);
    void start_review(Samples now);

    Mailbox& mailbox_;
    Samples position_ = 0;
    bool placed_ = false;
    std::string reason_;  ///< For the hole before the next delivery, while not `placed_`.
    Samples review_at_ = 0;
    Samples least_shortfall_ = std::numeric_limits<Samples>::max();  ///< Since the last review.
    bool overran_ = false;
    int correction_ = 0;  ///< Samples to add to each delivery.
};

}  // namespace earful
