#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "audio/live/device.h"

namespace earful {

/// The sound server's sources if there is one, or else PortAudio's inputs. Microphones come first.
std::vector<Device> list_devices();

/// Discards what ALSA, JACK and PortAudio print, unless EARFUL_AUDIO_DEBUG is set. They write to
/// C's `stderr`; the descriptor, which we and crash reports use, stays as it is.
void silence_libraries();

/// Which device to record from, now and whenever the devices change.
class DeviceChoice {
public:
    /// Follows the default device of that kind.
    explicit DeviceChoice(DeviceKind kind) : kind_(kind) {}
    /// `typed` is "default", a number from 1 in the order of `devices`, or part of one's name or
    /// description. Throws UsageError unless it picks exactly one.
    static DeviceChoice from_text(const std::string& typed, std::span<const Device> devices);

    DeviceKind kind() const { return kind_; }
    bool follows_default() const { return name_.empty(); }

    /// Never a device of another kind, nor a microphone that has fallen over to a monitor.
    std::optional<Device> pick(std::span<const Device> devices);

private:
    bool has_fallen_over(const Device& device, std::span<const Device> devices) const;

    DeviceKind kind_;
    std::string name_;
    std::string first_picked_;
    std::vector<Device> first_seen_;  ///< Each device as it was when last plugged in.
};

/// What a user asks to record. Value-initialised, it is the default microphone.
struct DeviceRequest {
    std::vector<std::string> names;  ///< As for `DeviceChoice::from_text`.
    // The default of that kind, unless one of the names is of it.
    bool microphone = false;
    bool system = false;
};

/// One of each kind at most. Throws UsageError.
std::vector<DeviceChoice> choose_devices(const DeviceRequest& request);

}  // namespace earful
