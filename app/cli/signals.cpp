#include "app/cli/signals.h"

#include <atomic>
#include <csignal>
#include <ctime>

namespace earful::cli {

bool repeats_last_signal() noexcept {
    constexpr long same_keypress = 250;
    static constinit std::atomic<long> latest_milliseconds{-same_keypress};
    timespec time{};
    ::clock_gettime(CLOCK_MONOTONIC, &time);
    const long now = time.tv_sec * 1000 + time.tv_nsec / 1'000'000;
    return now - latest_milliseconds.exchange(now) < same_keypress;
}

void treat_termination_as_interruption() {
    struct sigaction action {};
    ::sigaction(SIGINT, nullptr, &action);
    ::sigaction(SIGTERM, &action, nullptr);
    struct sigaction hang_up {};
    ::sigaction(SIGHUP, nullptr, &hang_up);
    if (hang_up.sa_handler != SIG_IGN) ::sigaction(SIGHUP, &action, nullptr);  // Else under nohup.
}

}  // namespace earful::cli
