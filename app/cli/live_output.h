#pragma once

#include <optional>
#include <string>

#include "app/cli/commands.h"
#include "app/cli/live_screen.h"
#include "support/platform/terminal.h"

namespace earful::cli {

/// Sends a live session to standard output in the chosen format, and to the terminal if that would
/// garble nothing.
class LiveOutput {
public:
    LiveOutput(const LiveCommand& command, Console& console);
    LiveOutput(const LiveOutput&) = delete;
    LiveOutput& operator=(const LiveOutput&) = delete;
    ~LiveOutput() { close_screen(); }

    void add(const LiveEvent& event);
    void show(const LiveStatus& status);
    void finish();

private:
    enum class Form : std::uint8_t { screen_only, text, events, dictation };

    void tell(const Notice& notice);
    void close_screen() noexcept;
    ScreenSize screen_size() const;

    Console& console_;
    Form form_;
    int terminal_ = -1;  ///< The descriptor that `screen_` is drawn on.
    std::optional<LiveScreen> screen_;
    std::optional<MutedKeyboard> keyboard_;
    LiveText text_;
    std::string dictation_;
};

}  // namespace earful::cli
