#include "audio/capture/devices.h"

#include "app/cli/commands.h"
#include "support/text.h"

namespace earful::cli {

ExitStatus run(const DevicesCommand& /*command*/, const Invocation& context) {
    silence_libraries();
    const auto devices = list_devices();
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
