#include "support/platform/sockets.h"

#include <winsock2.h>

#include <array>
#include <vector>

namespace earful {

bool becomes(std::span<const SocketDescriptor> descriptors, Readiness readiness,
             std::chrono::milliseconds patience) {
    // A hang-up is reported whatever is asked for.
    constexpr std::array<short, 3> events{POLLRDNORM, POLLWRNORM, 0};
    std::vector<WSAPOLLFD> watched;
    for (const SocketDescriptor descriptor : descriptors)
        watched.push_back({descriptor, events.at(static_cast<std::size_t>(readiness)), 0});
    return ::WSAPoll(watched.data(), static_cast<ULONG>(watched.size()),
                     static_cast<int>(patience.count())) > 0;
}

}  // namespace earful
