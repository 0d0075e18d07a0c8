#include "audio/capture/devices.h"

#include <algorithm>

#include "audio/capture/port_audio.h"
#include "audio/capture/sound_server.h"
#include "support/error.h"
#include "support/text.h"

namespace earful {
namespace {

const Device* find_named(std::span<const Device> devices, const std::string& name) {
    const auto found = std::ranges::find(devices, name, &Device::name);
    return found == devices.end() ? nullptr : &*found;
}

/// The devices that fit best: by number, by a whole name, then by a part, microphones first.
std::vector<const Device*> matching(const std::string& typed, std::span<const Device> devices) {
    const std::string wanted = ascii_lowercase(typed);
    const bool is_number = typed.find_first_not_of("0123456789") == std::string::npos;
    std::vector<const Device*> best;
    int best_fit = 1;
    for (std::size_t i = 0; i < devices.size(); ++i) {
        const std::string name = ascii_lowercase(devices[i].name);
        const std::string description = ascii_lowercase(devices[i].description);
        int fit = 0;
        if (is_number) {
            fit = typed == std::to_string(i + 1) ? 3 : 0;
        } else if (name == wanted || description == wanted) {
            fit = 3;
        } else if (name.find(wanted) != std::string::npos ||
                   description.find(wanted) != std::string::npos) {
            fit = devices[i].kind == DeviceKind::microphone ? 2 : 1;  // A headset is both.
        }
        if (fit > best_fit) best.clear();
        if (fit >= best_fit) best.push_back(&devices[i]);
        best_fit = std::max(best_fit, fit);
    }
    return best;
}

}  // namespace

void silence_libraries() {
#if defined(__GLIBC__)
    if (environment("EARFUL_AUDIO_DEBUG")) return;
    if (std::FILE* nowhere = std::fopen("/dev/null", "we")) stderr = nowhere;
#endif
}

std::vector<Device> list_devices() {
    const auto server = SoundServer::connect();
    std::vector<Device> devices = server ? server->sources() : port_audio_devices();
    std::ranges::stable_partition(
        devices, [](const Device& device) { return device.kind == DeviceKind::microphone; });
    return devices;
}

DeviceChoice DeviceChoice::from_text(const std::string& typed, std::span<const Device> devices) {
    if (typed == "default") return DeviceChoice(DeviceKind::microphone);
    const auto found = matching(typed, devices);
    if (found.empty())
        fail<UsageError>({Remedy::browse(Option::device)}, "no input device matches \"{}\"", typed);
    if (found.size() > 1) {
        fail<UsageError>({Remedy::browse(Option::device)}, "\"{}\" matches both {} and {}", typed,
                         found[0]->name, found[1]->name);
    }
    DeviceChoice choice(found.front()->kind);
    choice.name_ = found.front()->name;
    return choice;
}

std::vector<DeviceChoice> choose_devices(const DeviceRequest& request) {
    std::vector<DeviceChoice> choices;
    const auto has = [&](DeviceKind kind) {
        return std::ranges::count(choices, kind, &DeviceChoice::kind) > 0;
    };
    const auto devices = request.names.empty() ? std::vector<Device>() : list_devices();
    for (const std::string& typed : request.names) {
        DeviceChoice choice = DeviceChoice::from_text(typed, devices);
        if (has(choice.kind())) {
            fail<UsageError>(
                "two devices of the kind \"{}\" were named; give at most one of each kind",
                name_of(choice.kind()));
        }
        choices.push_back(std::move(choice));
    }
    if (request.system && !has(DeviceKind::system)) choices.emplace_back(DeviceKind::system);
    if ((request.microphone || choices.empty()) && !has(DeviceKind::microphone))
        choices.emplace_back(DeviceKind::microphone);
    // The microphone takes longer to open, so it goes first and both start together.
    if (choices.back().kind() == DeviceKind::microphone) std::swap(choices.front(), choices.back());
    return choices;
}

std::optional<Device> DeviceChoice::pick(std::span<const Device> devices) {
    const Device* best = nullptr;
    for (const Device& device : devices) {
        std::erase_if(first_seen_, [&](const Device& seen) {
            return seen.name == device.name && seen.serial != device.serial;
        });
        if (find_named(first_seen_, device.name) == nullptr) first_seen_.push_back(device);
        if (device.kind != kind_ || has_fallen_over(device, devices)) continue;
        const bool wanted =
            follows_default() ? best == nullptr || device.is_default : device.name == name_;
        if (wanted) best = &device;
    }
    if (best != nullptr && first_picked_.empty()) first_picked_ = best->name;
    return best == nullptr ? std::nullopt : std::optional(*best);
}

// A filter that reads a monitor is a microphone only if it was the user's from the start. When a
// filter's microphone is unplugged, the server moves the filter to whatever source is left.
bool DeviceChoice::has_fallen_over(const Device& device, std::span<const Device> devices) const {
    const Device* master = find_named(devices, device.master);
    if (master == nullptr || master->kind != DeviceKind::system) return false;
    const Device* before = find_named(first_seen_, device.name);
    return (!first_picked_.empty() && first_picked_ != device.name) ||
           (before != nullptr && before->master != device.master);
}

}  // namespace earful
