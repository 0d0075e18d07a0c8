#include "audio/live/device_clock.h"

#include <algorithm>
#include <utility>

namespace earful {
namespace {

// Audio comes in bursts, so only the least shortfall over a while says that any is missing.
constexpr Samples review_period = milliseconds(1000);
constexpr Samples surely_lost = milliseconds(500);
constexpr Samples least_overrun = milliseconds(20);
constexpr Samples tolerated_drift = milliseconds(50);

}  // namespace

void DeviceClock::deliver(std::vector<float>& samples, Samples now) {
    if (samples.empty()) return;
    if (!std::exchange(placed_, true)) {
        skip_to(now - std::ssize(samples), reason_);
        start_review(now);
    }
    if (correction_ > 0) samples.push_back(samples.back());
    if (correction_ < 0) samples.pop_back();
    mailbox_.post(samples);
    position_ += std::ssize(samples);

    least_shortfall_ = std::min(least_shortfall_, now - position_);
    if (now < review_at_) return;
    const Samples shortfall = least_shortfall_;
    const bool lost = shortfall > (overran_ ? least_overrun : surely_lost);
    start_review(now);
    if (lost) {
        skip_to(position_ + shortfall, gap_reason::overrun);
    } else if (std::abs(shortfall) > tolerated_drift) {
        correction_ = shortfall > 0 ? 1 : -1;
    }
}

void DeviceClock::note_overrun(Samples now) {
    if (!overran_) start_review(now);  // What was measured before the loss would hide it.
    overran_ = true;
}

void DeviceClock::start_review(Samples now) {
    review_at_ = now + review_period;
    least_shortfall_ = std::numeric_limits<Samples>::max();
    overran_ = false;
    correction_ = 0;
}

void DeviceClock::pass(Samples now, const std::string& reason) {
    placed_ = false;
    reason_ = reason;
    skip_to(now, reason);
}

void DeviceClock::skip_to(Samples position, const std::string& reason) {
    if (position <= position_) return;
    mailbox_.post(Hole{position - position_, reason});
    position_ = position;
}

}  // namespace earful
