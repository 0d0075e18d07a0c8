#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "support/observer.h"

namespace earful::cli {

/// A progress line that fits in `columns`. Without a share done, it has only name and figures.
std::string bar_line(std::string_view name, std::optional<double> share, const std::string& figures,
                     std::size_t columns);

/// The standard streams: results on output, and notices and one progress bar on error.
/// Bars and colour appear only on a terminal. For one thread.
class Console final : public Observer {
public:
    Console();
    Console(const Console&) = delete;
    Console& operator=(const Console&) = delete;
    ~Console() override { clear_bar(); }

    /// Throws Error if standard output cannot take it.
    void result(std::string_view text);
    void notice(std::string_view message) override;
    void warning(std::string_view message) override;
    // The remedies of an Error are worded as flags and commands.
    void warn_of(const Error& error) override;
    void error(const Error& error);

    void download_progress(std::string_view file, std::uint64_t received,
                           std::uint64_t total) override;
    /// Starts the clock for one recording's bar. The sink must not outlive this object.
    ProgressSink audio_progress(const std::string& source, std::optional<Samples> duration);
    void clear_bar();

private:
    using Clock = std::chrono::steady_clock;

    void print_line(std::string_view colour, std::string_view label, std::string_view message);
    /// Whether it is time to draw again.
    bool bar_due();
    void draw_bar(std::string_view name, std::optional<double> share, const std::string& figures);

    bool is_terminal_;
    bool use_colour_;
    bool bar_visible_ = false;
    Clock::time_point last_drawn_;

    std::string download_;
    Clock::time_point download_began_;
    std::uint64_t download_resumed_at_ = 0;
};

}  // namespace earful::cli
