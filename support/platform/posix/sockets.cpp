#include "support/platform/sockets.h"

#include <poll.h>

#include <array>
#include <vector>

namespace earful {

bool becomes(std::span<const int> descriptors, Readiness readiness,
             std::chrono::milliseconds patience) {
    constexpr std::array<short, 3> events{POLLIN, POLLOUT, POLLRDHUP};
    std::vector<pollfd> watched;
    for (const int descriptor : descriptors)
        watched.push_back({descriptor, events.at(static_cast<std::size_t>(readiness)), 0});
    return ::poll(watched.data(), watched.size(), static_cast<int>(patience.count())) > 0;
}

}  // namespace earful
