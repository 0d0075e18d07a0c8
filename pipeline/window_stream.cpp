#include "pipeline/window_stream.h"

#include "pipeline/gate.h"
#include "pipeline/window_packer.h"

namespace earful {

void for_each_window(AudioReader& audio, const DetectorModel& detector, Samples window_length,
                     const std::function<void(Window)>& sink,
                     const std::function<void()>& on_read) {
    WindowPacker packer(window_length);
    Gate gate = Gate::for_recognising(detector, packer.longest_segment());
    const auto deliver = [&](std::vector<Window> windows) {
        for (Window& window : windows) sink(std::move(window));
    };
    for (bool ended = false; !ended;) {
        const auto samples = audio.read();
        ended = samples.empty();
        const auto& findings = ended ? gate.finish() : gate.push(samples);
        deliver(packer.push(samples, findings.segments, gate.settled()));
        on_read();
    }
    deliver(packer.finish());
}

}  // namespace earful
