#pragma once

#include <memory>
#include <span>
#include <vector>

#include "audio/live/device.h"
#include "support/clock.h"

// PortAudio looks for devices only when it starts, so each call starts it afresh. While a stream is
// open, devices plugged in since then stay unseen. Any thread may call these.
namespace earful {

std::vector<Device> port_audio_devices();

/// Opens one of `port_audio_devices`. Throws Error.
std::unique_ptr<CaptureStream> open_port_audio(const Device& device);

/// An output that is playing 16 kHz mono.
class OutputStream {
public:
    virtual ~OutputStream() = default;

    /// Waits for room. Throws Error.
    virtual void write(std::span<const float> samples) = 0;
    /// From being written to being heard.
    virtual Samples latency() const = 0;
};

/// The default output. Throws Error.
std::unique_ptr<OutputStream> open_port_audio_output();

}  // namespace earful
