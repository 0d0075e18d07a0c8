#include "app/cli/terminal.h"

#include <fmt/format.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <termios.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cmath>
#include <cstdio>

#include "support/text.h"

namespace earful::cli {
namespace {

std::atomic<int> muted_descriptor{-1};

void set_echo(int descriptor, bool on) noexcept {
    termios settings{};
    // A job in the background would be stopped for trying.
    if (::tcgetpgrp(descriptor) != ::getpgrp() || ::tcgetattr(descriptor, &settings) != 0) return;
    if (((settings.c_lflag & ECHO) != 0) == on) return;
    settings.c_lflag ^= ECHO;
    // Unseen typing is discarded, or the shell would run it.
    if (::tcsetattr(descriptor, on ? TCSAFLUSH : TCSANOW, &settings) == 0 && !on)
        muted_descriptor = descriptor;
}

}  // namespace

bool is_terminal(int descriptor) {
    return ::isatty(descriptor) != 0 && environment("TERM") != "dumb";
}

bool colour_allowed() {
    return !environment("NO_COLOR");
}

std::size_t terminal_columns(int descriptor) {
    winsize size{};
    return ::ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col >= 2 ? size.ws_col : 80;
}

std::size_t terminal_rows(int descriptor) {
    winsize size{};
    return ::ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_row >= 1 ? size.ws_row : 24;
}

bool is_stored(int descriptor) {
    struct stat status {};
    return ::fstat(descriptor, &status) == 0 &&
           (S_ISREG(status.st_mode) || (S_ISCHR(status.st_mode) && ::isatty(descriptor) == 0));
}

bool has_lost_its_reader(int descriptor) {
    pollfd request{descriptor, 0, 0};
    return ::isatty(descriptor) == 0 && ::poll(&request, 1, 0) > 0 &&
           (request.revents & (POLLERR | POLLHUP)) == POLLERR;
}

void write_or_drop(int descriptor, std::string_view bytes) noexcept {
    while (!bytes.empty()) {
        const auto written = ::write(descriptor, bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR) return;
        if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
    }
}

MutedKeyboard::MutedKeyboard(int descriptor) : descriptor_(descriptor) {
    renew();
}

void MutedKeyboard::renew() const {
    set_echo(descriptor_, false);
}

void MutedKeyboard::restore() noexcept {
    if (const int descriptor = muted_descriptor.exchange(-1); descriptor >= 0)
        set_echo(descriptor, true);
}

std::string bar_line(std::string_view name, std::optional<double> share, const std::string& figures,
                     std::size_t columns) {
    constexpr std::size_t cells = 20;
    std::string line;
    if (share) {
        const auto filled = static_cast<std::size_t>(*share * cells);
        if (columns > 3 * cells) line = fmt::format("  [{:<{}}]", std::string(filled, '#'), cells);
        line += fmt::format(" {:3}%", static_cast<int>(*share * 100));
    }
    line += "  " + figures;
    line.insert(0, clip_to_columns(single_line(name), columns - std::min(columns, line.size())));
    return std::string(clip_to_columns(line, columns));
}

}  // namespace earful::cli
