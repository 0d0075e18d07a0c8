#include "app/cli/console.h"

#include <algorithm>
#include <array>
#include <filesystem>

#include "support/error.h"
#include "support/platform/terminal.h"
#include "support/text.h"

namespace earful::cli {
namespace {

constexpr auto redraw_interval = std::chrono::milliseconds(100);

double seconds_since(std::chrono::steady_clock::time_point start) {
    return std::max(
        1e-3, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
}

std::string as_flag(const Remedy& remedy) {
    constexpr std::array flags{
        "-m",          "--speech-model", "-l",           "--vad",       "--aligner",
        "--timing",    "--precision",    "--track",      "--device",    "--raw",
        "-f",          "--audio-format", "--margin",     "--no-video",  "--preset",
        "--events",    "--voice-check",  "--pad-before", "--pad-after", "--max-segment",
        "--min-speech"};
    static_assert(flags.size() == static_cast<std::size_t>(Option::shortest_speech) + 1);
    const char* flag = flags.at(static_cast<std::size_t>(remedy.option));
    switch (remedy.action) {
        case Remedy::Action::set:
            return std::string(trim(fmt::format("give {} {}", flag, remedy.value)));
        case Remedy::Action::unset:
            return fmt::format("leave out {}", flag);
        case Remedy::Action::browse:
            return remedy.option == Option::device ? "see `earful devices`" : "see `earful models`";
        case Remedy::Action::download:
            break;
    }
    return remedy.value.empty() ? "`earful models remove` its model to download it again"
                                : fmt::format("run `earful models pull {}`", remedy.value);
}

}  // namespace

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

Console::Console()
    : is_terminal_(is_terminal(standard_error)), use_colour_(is_terminal_ && colour_allowed()) {}

void Console::result(std::string_view text) {
    clear_bar();
    if (!write_to_output(text)) {
        fail("cannot write to standard output: {}; check where it leads", describe_errno(errno));
    }
}

void Console::notice(std::string_view message) {
    print_line("", "", message);
}

void Console::warning(std::string_view message) {
    print_line("\x1b[33m", "warning: ", message);
}

void Console::warn_of(const Error& error) {
    warning(error.message(as_flag));
}

void Console::error(const Error& error) {
    print_line("\x1b[31m", "error: ", error.message(as_flag));
}

void Console::print_line(std::string_view colour, std::string_view label,
                         std::string_view message) {
    clear_bar();
    const bool coloured = use_colour_ && !colour.empty();
    write_or_drop(standard_error, fmt::format("earful: {}{}{}{}\n", coloured ? colour : "", label,
                                              coloured ? "\x1b[0m" : "", single_line(message)));
}

void Console::download_progress(std::string_view file, std::uint64_t received,
                                std::uint64_t total) {
    if (total < smallest_announced_download) return;
    if (file != download_ || received < download_resumed_at_) {
        download_ = file;
        download_began_ = Clock::now();
        download_resumed_at_ = received;
        notice(describe_download(file, total));
    }
    if (received == total) return clear_bar();
    if (received == download_resumed_at_ || !bar_due()) return;
    const double speed =
        static_cast<double>(received - download_resumed_at_) / seconds_since(download_began_);
    draw_bar(std::filesystem::path(file).filename().string(),
             static_cast<double>(received) / static_cast<double>(total),
             fmt::format("{:.1f} MB/s  {} left", speed / 1e6,
                         clock_text(static_cast<double>(total - received) / speed)));
}

ProgressSink Console::audio_progress(const std::string& source, std::optional<Samples> duration) {
    last_drawn_ = Clock::now();
    return [this, duration, name = std::filesystem::path(source).filename().string(),
            began = Clock::now(), furthest = Samples{1}](Samples done) mutable {
        furthest = std::max(furthest, done);
        if (!bar_due()) return;
        const double seconds = static_cast<double>(furthest) / sample_rate;
        const double speed = seconds / seconds_since(began);
        const std::string pace = fmt::format("{:.{}f}x", speed, speed < 10 ? 1 : 0);
        if (!duration || furthest > *duration) {
            return draw_bar(name, std::nullopt,
                            fmt::format("{} done  {}", clock_text(seconds), pace));
        }
        const double total = static_cast<double>(*duration) / sample_rate;
        draw_bar(name, seconds / total,
                 fmt::format("{}  {} left", pace, clock_text((total - seconds) / speed)));
    };
}

bool Console::bar_due() {
    if (!is_terminal_ || Clock::now() - last_drawn_ < redraw_interval) return false;
    last_drawn_ = Clock::now();
    return true;
}

void Console::draw_bar(std::string_view name, std::optional<double> share,
                       const std::string& figures) {
    const std::size_t columns = terminal_columns(standard_error) - 1;  // The last one would wrap.
    write_or_drop(standard_error,
                  fmt::format("\r{}\x1b[K", bar_line(name, share, figures, columns)));
    bar_visible_ = true;
}

void Console::clear_bar() {
    if (std::exchange(bar_visible_, false)) write_or_drop(standard_error, "\r\x1b[K");
}

}  // namespace earful::cli
