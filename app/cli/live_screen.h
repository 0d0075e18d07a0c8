#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "pipeline/live/session.h"
#include "pipeline/transcript/formats/live_text.h"

namespace earful::cli {

struct ScreenSize {
    std::size_t columns = 80;
    std::size_t rows = 24;
};

/// Makes the bytes that show a live session on a terminal.
///
/// Finished rows are written once and scroll away. The rest is erased and drawn again, and between
/// drawings the cursor waits at its start: a terminal that is resized carries the cursor along with
/// its row, so nothing depends on how the rows below were wrapped.
class LiveScreen {
public:
    explicit LiveScreen(bool use_colour) : use_colour_(use_colour) {}

    void add(const LiveEvent& event);
    /// Empty if nothing has changed.
    std::string draw(const LiveStatus& status, ScreenSize size);
    /// Leaves only finished rows, so that other text may follow.
    std::string erase(ScreenSize size);
    /// Finishes the committed text, and erases the rest.
    std::string close(ScreenSize size);

private:
    std::string take_finished_rows(std::size_t columns);
    std::vector<std::string> unfinished_rows(std::size_t columns) const;
    void add_draft(std::vector<std::string>& rows, std::string_view committed,
                   const std::string& draft, std::size_t columns) const;

    bool use_colour_;
    LiveText text_;
    std::string unwritten_;
    std::map<std::string, std::string> drafts_;  ///< By speaker.
    std::string drawn_;
};

/// The longest start of `text` that fits, ending at a space if there is one. Never empty, unless
/// `text` is.
std::string_view first_row(std::string_view text, std::size_t columns);

/// The level, the gate's state and the lag, in at most `columns`.
std::string status_line(const LiveStatus& status, std::size_t columns);

}  // namespace earful::cli
