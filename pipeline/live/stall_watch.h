#pragma once

#include <algorithm>

#include "support/clock.h"

namespace earful {

/// Tells when a source has stopped sending, as opposed to sending in bursts. `now` is the wall
/// clock, and `received` all the audio so far.
class StallWatch {
public:
    /// True once for each stall.
    bool stalls(Samples now, Samples received) {
        if (received > received_) {
            // A network stream comes some seconds at a time, and each lasts until the next.
            if (is_stalled_ && now < lasts_until_ + patience) longest_lead_ = lead_of_bursts;
            lasts_until_ =
                std::min(std::max(lasts_until_, now) + received - received_, now + lead_of_bursts);
            received_ = received;
            latest_ = now;
            is_stalled_ = false;
        }
        if (is_stalled_ || now < std::min(lasts_until_, latest_ + longest_lead_) + patience)
            return false;
        return is_stalled_ = true;
    }

private:
    static constexpr Samples patience = milliseconds(1000);
    static constexpr Samples lead_of_bursts = milliseconds(10'000);

    Samples longest_lead_ = milliseconds(1000);
    Samples received_ = 0;
    Samples latest_ = 0;       ///< When audio last came.
    Samples lasts_until_ = 0;  ///< When it would have finished playing.
    bool is_stalled_ = false;
};

}  // namespace earful
