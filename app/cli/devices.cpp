#include "audio/capture/devices.h"

#include "app/cli/commands.h"
#include "pipeline/transcript/formats/json.h"
#include "support/text.h"

namespace earful::cli {

namespace {

std::string devices_as_json(const std::vector<Device>& devices) {
    std::vector<std::string> items;
    items.reserve(devices.size());
    for (const Device& device : devices)
        items.push_back(fmt::format(
            R"({{"number":{},"name":{},"description":{},"kind":"{}","sample_rate":{},"channels":{},"default":{},"muted":{}}})",
            items.size() + 1, json_string(device.name), json_string(device.description),
            name_of(device.kind), device.rate, device.channels, device.is_default, device.muted));
    return fmt::format("{{\"version\":1,\"devices\":[{}]}}\n", join(items, ","));
}

}  // namespace

ExitStatus run(const DevicesCommand& command, const Invocation& context) {
    silence_libraries();
    const auto devices = list_devices();
    if (command.as_json) {
        context.console.result(devices_as_json(devices));
        return done;
    }
    if (devices.empty()) context.console.notice("there is no input device");
    for (std::size_t number = 0; const Device& device : devices) {
        const bool name_adds = !device.description.starts_with(device.name);
        context.console.result(
            single_line(fmt::format(
                "{}{:>2}  {:<10}  {:>6} Hz  {} ch  {}{}{}", device.is_default ? '*' : ' ', ++number,
                name_of(device.kind), device.rate, device.channels, device.description,
                name_adds ? " [" + device.name + "]" : "", device.muted ? ", muted" : "")) +
            '\n');
    }
    return done;
}

}  // namespace earful::cli
