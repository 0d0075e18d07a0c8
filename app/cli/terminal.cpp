#include "app/cli/terminal.h"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cmath>

#include "support/text.h"

namespace earful::cli {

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

std::string clock_text(double seconds) {
    const auto whole = std::llround(seconds);
    if (whole < 3600) return fmt::format("{}:{:02}", whole / 60, whole % 60);
    return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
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
