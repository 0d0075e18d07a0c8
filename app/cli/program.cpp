#include "app/cli/program.h"

#include <cstdlib>
#include <new>
#include <system_error>

#include "app/cli/commands.h"
#include "support/error.h"
#include "support/platform/machine.h"
#include "support/platform/signals.h"

namespace earful::cli {
namespace {

constexpr const char* out_of_memory =
    "out of memory; close other programs, raise any ulimit, or choose a smaller model";

Cancellation& interruption() {
    static constinit Cancellation instance;
    return instance;
}

/// The first signal lets work unwind, so that no file is left half-written; a second ends it now.
extern "C" void on_interrupt(int /*signal*/) {
    if (repeats_last_signal()) return;
    if (interruption().requested()) std::_Exit(interrupted);
    interruption().request();
}

ExitStatus run_program(int count, const char* const* arguments) {
    Console console;
    try {
        const Invocation context{console, interruption()};
        return std::visit([&](const auto& command) { return run(command, context); },
                          parse_arguments(count, arguments));
    } catch (const Cancelled&) {
        return interrupted;
    } catch (const UsageError& error) {
        console.error(error);
        return wrong_usage;
    } catch (const Error& error) {
        console.error(error);
    } catch (const std::bad_alloc&) {
        console.error(Error(out_of_memory));
    } catch (const std::system_error& error) {
        // What a thread fails with when there is no room for its stack.
        const bool is_memory = error.code() == std::errc::resource_unavailable_try_again;
        console.error(Error(is_memory ? out_of_memory : error.what()));
    } catch (const std::exception& error) {
        console.error(Error(error.what()));
    }
    return interruption().requested() ? interrupted : failed;
}

}  // namespace

int run_command_line(int count, const char* const* arguments) {
    keep_large_blocks_off_the_heap();
    survive_file_size_limit();
    on_interruption(on_interrupt);
    return run_program(count, arguments);
}

}  // namespace earful::cli
