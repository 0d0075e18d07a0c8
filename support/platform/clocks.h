#pragma once

#include <cstdint>
#include <ctime>

// The system's clocks that std::chrono lacks.
namespace earful {

enum class SystemClock : std::uint8_t {
    awake,       ///< Stands still while the machine sleeps.
    since_boot,  ///< Runs on while it sleeps.
    thread,      ///< How long the calling thread has been on a core.
};

/// Safe in a signal handler.
std::int64_t nanoseconds_on(SystemClock clock) noexcept;

/// Now, in the user's time zone.
std::tm local_time();

}  // namespace earful
