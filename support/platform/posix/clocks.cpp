#include "support/platform/clocks.h"

#include <array>
#include <ctime>

namespace earful {

std::int64_t nanoseconds_on(SystemClock clock) noexcept {
    constexpr std::array clocks{CLOCK_MONOTONIC, CLOCK_BOOTTIME, CLOCK_THREAD_CPUTIME_ID};
    timespec time{};
    ::clock_gettime(clocks[static_cast<std::size_t>(clock)], &time);
    return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

std::tm local_time() {
    const std::time_t now = std::time(nullptr);
    std::tm local{};
    ::localtime_r(&now, &local);
    return local;
}

}  // namespace earful
