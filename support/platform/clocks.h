#pragma once

#include <cstdint>

// The system's clocks that std::chrono lacks. All are safe in a signal handler.
namespace earful {

enum class SystemClock : std::uint8_t {
    awake,       ///< Stands still while the machine sleeps.
    since_boot,  ///< Runs on while it sleeps.
    thread,      ///< How long the calling thread has been on a core.
};

std::int64_t nanoseconds_on(SystemClock clock) noexcept;

}  // namespace earful
