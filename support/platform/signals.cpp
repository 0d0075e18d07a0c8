#include "support/platform/signals.h"

#include <atomic>

#include "support/platform/clocks.h"

namespace earful {

bool repeats_last_signal() noexcept {
    constexpr std::int64_t same_keypress = 250;
    static constinit std::atomic<std::int64_t> latest_milliseconds{-same_keypress};
    const std::int64_t now = nanoseconds_on(SystemClock::awake) / 1'000'000;
    return now - latest_milliseconds.exchange(now) < same_keypress;
}

}  // namespace earful
