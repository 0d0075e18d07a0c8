#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "audio/live/sample_queue.h"

namespace earful {

enum class DeviceKind : std::uint8_t {
    microphone,
    system,  ///< What an output is playing: a PulseAudio or PipeWire monitor.
};

inline std::string_view name_of(DeviceKind kind) {
    return kind == DeviceKind::microphone ? "microphone" : "system";
}

/// An audio input.
struct Device {
    std::string name;  ///< The same after it is plugged in again.
    std::string description;
    DeviceKind kind = DeviceKind::microphone;
    int rate = 0;
    std::size_t channels = 0;
    bool is_default = false;  ///< Of its kind.

    // Only a sound server knows the rest.
    bool muted = false;
    std::vector<int> positions{};  ///< Of its channels, as PulseAudio numbers them.
    std::uint32_t serial = 0;      ///< Changes each time it is plugged in.
    std::string master;            ///< The device that a filter, such as an echo canceller, reads.
};

/// A device that is recording, at its own rate and channel count.
class CaptureStream {
public:
    explicit CaptureStream(const Device& device)
        : queue_(queue_seconds * static_cast<std::size_t>(device.rate) * device.channels) {}
    virtual ~CaptureStream() = default;

    /// Whole interleaved frames.
    SampleQueue& queue() { return queue_; }
    virtual bool running() const = 0;

private:
    static constexpr std::size_t queue_seconds = 4;

    SampleQueue queue_;
};

}  // namespace earful
