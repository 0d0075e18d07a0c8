#include "support/platform/signals.h"

#include <windows.h>

#include <atomic>
#include <csignal>

namespace earful {
namespace {

std::atomic<void (*)(int)> stop_handler{nullptr};
std::atomic<bool> handles_closing{false};

/// It runs on a thread of its own.
BOOL WINAPI on_console_event(DWORD event) {
    const bool is_key = event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
    if (!is_key && !handles_closing) return FALSE;
    stop_handler.load()(SIGINT);
    // After any other event, the program is ended once this returns, or within seconds.
    if (!is_key) ::Sleep(INFINITE);
    return TRUE;
}

}  // namespace

void on_interruption(void (*handler)(int)) {
    if (stop_handler.exchange(handler) == nullptr) ::SetConsoleCtrlHandler(on_console_event, TRUE);
}

void treat_termination_as_interruption() {
    handles_closing = true;
}

void on_any_stop(void (*handler)(int)) {
    on_interruption(handler);
    treat_termination_as_interruption();
}

// Windows has no such limit.
void survive_file_size_limit() {}

}  // namespace earful
