#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "pipeline/live/stream.h"

namespace earful::test {

struct TimedEvent {
    Samples at = 0;
    LiveEvent event;
};

/// Plays recordings of one length to a stream, on a simulated clock. `run` does a pass, and says
/// how long it is to take. `watch` is called at each tick.
inline std::vector<TimedEvent> simulate(LiveStream& stream,
                                        const std::vector<std::span<const float>>& sources,
                                        const std::function<Samples(Pass&)>& run,
                                        const std::function<void(Samples)>& watch = {}) {
    constexpr Samples tick = milliseconds(20);
    const Samples length = std::ssize(sources.front());
    std::vector<TimedEvent> events;
    std::optional<Pass> pass;
    Samples ready_at = 0;
    for (Samples now = tick; !stream.done(); now += tick) {
        const auto first = static_cast<std::size_t>(std::min(now - tick, length));
        const auto last = static_cast<std::size_t>(std::min(now, length));
        for (std::size_t i = 0; i < sources.size() && first < last; ++i) {
            stream.hear(i, sources[i].subspan(first, last - first));
        }
        if (now >= length) stream.finish();
        if (pass && now >= ready_at) stream.apply(*std::exchange(pass, std::nullopt));
        if (!pass) {
            pass = stream.plan();
            if (pass) ready_at = now + run(*pass);
        }
        for (LiveEvent& event : stream.take_events()) events.push_back({now, std::move(event)});
        if (watch) watch(now);
    }
    return events;
}

}  // namespace earful::test
