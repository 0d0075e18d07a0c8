#pragma once

#include <chrono>
#include <cstdint>
#include <span>

// Waiting on sockets, by their descriptors.
namespace earful {

#ifdef _WIN32
using SocketDescriptor = std::uintptr_t;
#else
using SocketDescriptor = int;
#endif

enum class Readiness : std::uint8_t {
    readable,
    writable,
    hung_up,  ///< The other end sends no more, though what it sent may still be unread.
};

/// Whether any of them is so, or has failed, within `patience`.
bool becomes(std::span<const SocketDescriptor> descriptors, Readiness readiness,
             std::chrono::milliseconds patience);

}  // namespace earful
