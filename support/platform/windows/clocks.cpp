#include "support/platform/clocks.h"

#include <windows.h>

namespace earful {

std::int64_t nanoseconds_on(SystemClock clock) noexcept {
    constexpr std::int64_t tick = 100;  // In nanoseconds.
    constexpr std::int64_t second = 1'000'000'000;
    if (clock == SystemClock::awake) {
        ULONGLONG ticks = 0;
        ::QueryUnbiasedInterruptTime(&ticks);
        return static_cast<std::int64_t>(ticks) * tick;
    }
    if (clock == SystemClock::since_boot) {
        LARGE_INTEGER count{};
        LARGE_INTEGER rate{};
        ::QueryPerformanceCounter(&count);
        ::QueryPerformanceFrequency(&rate);
        return count.QuadPart / rate.QuadPart * second +
               count.QuadPart % rate.QuadPart * second / rate.QuadPart;
    }
    FILETIME unused{};
    FILETIME kernel{};
    FILETIME user{};
    ::GetThreadTimes(::GetCurrentThread(), &unused, &unused, &kernel, &user);
    const auto ticks_in = [](FILETIME time) {
        return std::int64_t{time.dwHighDateTime} << 32U | time.dwLowDateTime;
    };
    return (ticks_in(kernel) + ticks_in(user)) * tick;
}

std::tm local_time() {
    const std::time_t now = std::time(nullptr);
    std::tm local{};
    ::localtime_s(&local, &now);
    return local;
}

}  // namespace earful
