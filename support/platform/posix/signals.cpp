#include "support/platform/signals.h"

#include <unistd.h>

#include <array>
#include <csignal>

namespace earful {

namespace {

void set_handler(int signal, void (*handler)(int), int flags = 0) {
    struct sigaction action {};
    action.sa_handler = handler;
    action.sa_flags = flags;
    ::sigaction(signal, &action, nullptr);
}

}  // namespace

void on_interruption(void (*handler)(int)) {
    set_handler(SIGINT, handler);
}

void on_any_stop(void (*handler)(int)) {
    set_handler(SIGINT, handler, SA_RESTART);
    treat_termination_as_interruption();
}

int watch_for_any_stop() {
    static constinit std::array<int, 2> ends{-1, -1};
    set_handler(SIGPIPE, SIG_IGN);
    if (::pipe(ends.data()) == 0)
        on_any_stop(
            [](int /*signal*/) { [[maybe_unused]] const auto sent = ::write(ends[1], "", 1); });
    return ends[0];
}

void survive_file_size_limit() {
    set_handler(SIGXFSZ, SIG_IGN);
}

void treat_termination_as_interruption() {
    struct sigaction action {};
    ::sigaction(SIGINT, nullptr, &action);
    ::sigaction(SIGTERM, &action, nullptr);
    struct sigaction hang_up {};
    ::sigaction(SIGHUP, nullptr, &hang_up);
    if (hang_up.sa_handler != SIG_IGN) ::sigaction(SIGHUP, &action, nullptr);  // Else under nohup.
}

}  // namespace earful
