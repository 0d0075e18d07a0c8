#include "pipeline/files/window_stream.h"

#include "pipeline/files/cross_talk.h"
#include "pipeline/gate/gate.h"
#include "support/profile.h"

namespace earful {

void for_each_window(
    AudioReader& audio, const DetectorModel& detector, const WindowLimits& limits,
    const std::function<void(LaneWindow)>& sink, const std::function<void()>& on_read,
    const std::function<void(std::size_t lane, std::span<const float>)>& on_heard) {
    const StageScope stage(Stage::gate);
    std::deque<WindowPacker> packers;
    std::deque<Gate> gates;
    while (gates.size() < audio.lanes()) {
        packers.emplace_back(limits);
        gates.push_back(
            Gate::for_recognising(detector, limits.longest_segment, limits.gate_threshold));
    }
    const auto deliver = [&](std::size_t lane, std::vector<Window> windows) {
        for (Window& window : windows) {
            window.raise_soft_pieces();
            sink({lane, std::move(window)});
        }
    };
    CrossTalk cross_talk(audio.lanes());
    for (bool ended = false; !ended; on_read()) {
        {
            const StageScope reading(Stage::audio);
            ended = audio.read().empty();
        }
        for (std::size_t lane = 0; lane < gates.size(); ++lane)
            cross_talk.push(lane, audio.lane(lane));
        cross_talk.settle(ended);
        for (std::size_t lane = 0; lane < gates.size(); ++lane) {
            Gate& gate = gates[lane];
            if (const auto samples = cross_talk.output(lane); !samples.empty()) {
                if (on_heard) on_heard(lane, samples);
                const auto& segments = gate.push(samples).segments;
                deliver(lane, packers[lane].push(samples, segments, gate.settled()));
            }
            if (!ended) continue;
            const auto& segments = gate.finish().segments;
            deliver(lane, packers[lane].push({}, segments, gate.settled()));
            deliver(lane, packers[lane].finish());
        }
    }
}

}  // namespace earful
