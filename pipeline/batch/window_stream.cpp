#include "pipeline/batch/window_stream.h"

#include "pipeline/batch/window_packer.h"
#include "pipeline/gate.h"

namespace earful {

void for_each_window(AudioReader& audio, const DetectorModel& detector, Samples window_length,
                     const std::function<void(LaneWindow)>& sink,
                     const std::function<void()>& on_read) {
    std::deque<WindowPacker> packers;
    std::deque<Gate> gates;
    while (gates.size() < audio.lanes()) {
        gates.push_back(
            Gate::for_recognising(detector, packers.emplace_back(window_length).longest_segment()));
    }
    const auto deliver = [&](std::size_t lane, std::vector<Window> windows) {
        for (Window& window : windows) {
            window.raise_soft_pieces();
            sink({lane, std::move(window)});
        }
    };
    for (bool ended = false; !ended; on_read()) {
        ended = audio.read().empty();
        for (std::size_t lane = 0; lane < gates.size(); ++lane) {
            const auto samples = audio.lane(lane);
            const auto& findings = ended ? gates[lane].finish() : gates[lane].push(samples);
            deliver(lane, packers[lane].push(samples, findings.segments, gates[lane].settled()));
            if (ended) deliver(lane, packers[lane].finish());
        }
    }
}

}  // namespace earful
