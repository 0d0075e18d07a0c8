#pragma once

#include <cstdint>
#include <ctime>

// The system's clocks that std::chrono lacks. All are safe in a signal handler.
namespace earful {

enum class SystemClock : std::uint8_t {
    awake = CLOCK_MONOTONIC,           ///< Stands still while the machine sleeps.
    since_boot = CLOCK_BOOTTIME,       ///< Runs on while it sleeps.
    thread = CLOCK_THREAD_CPUTIME_ID,  ///< How long the calling thread has been on a core.
};

inline std::int64_t nanoseconds_on(SystemClock clock) noexcept {
    timespec time{};
    ::clock_gettime(static_cast<clockid_t>(clock), &time);
    return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

}  // namespace earful
