#include "app/cli/stop_signals.h"

#include <cstdlib>

#include "app/cli/commands.h"
#include "support/platform/signals.h"
#include "support/platform/terminal.h"

namespace earful::cli {
namespace {

extern "C" void on_stop_signal(int /*signal*/) {
    if (repeats_last_signal()) return;
    if (stops().abort.requested()) {
        MutedKeyboard::restore();
        std::_Exit(interrupted);
    }
    (stops().drain.requested() ? stops().abort : stops().drain).request();
}

}  // namespace

Stops& stops() {
    static constinit Stops instance;
    return instance;
}

void stop_on_signals() {
    on_any_stop(on_stop_signal);
}

}  // namespace earful::cli
