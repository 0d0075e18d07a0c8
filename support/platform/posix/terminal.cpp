#include "support/platform/terminal.h"

#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <termios.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdio>

#include "support/text.h"

namespace earful {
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

bool has_keyboard_as_input() {
    return ::isatty(STDIN_FILENO) != 0;
}

bool is_terminal(int descriptor) {
    return ::isatty(descriptor) != 0 && environment("TERM") != "dumb";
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

bool write_to_output(std::string_view bytes) {
    return std::fwrite(bytes.data(), 1, bytes.size(), stdout) == bytes.size() &&
           std::fflush(stdout) == 0;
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

}  // namespace earful
