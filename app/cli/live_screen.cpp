#include "app/cli/live_screen.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "support/text.h"

namespace earful::cli {
namespace {

constexpr std::string_view erase_below = "\r\x1b[J";
// With wrapping off, a character whose width the terminal judges otherwise cannot add a row.
constexpr std::string_view wrapping_off = "\x1b[?7l";
constexpr std::string_view wrapping_on = "\x1b[?7h";

/// Removes and returns the first row, with the space that ends it.
std::string_view take_row(std::string_view& text, std::size_t columns) {
    const std::string_view row = first_row(text, columns);
    text.remove_prefix(row.size());
    if (text.starts_with(' ')) text.remove_prefix(1);
    return row;
}

std::string meter(float level, std::size_t cells) {
    constexpr float range = 60;  // dB
    const float share = 1 + 20 * std::log10(std::max(level, 1e-6F)) / range;
    const auto filled = static_cast<std::size_t>(
        std::lround(std::clamp(share, 0.0F, 1.0F) * static_cast<float>(cells)));
    return fmt::format("[{:<{}}]", std::string(filled, '#'), cells);
}

}  // namespace

std::string_view first_row(std::string_view text, std::size_t columns) {
    const std::string_view fitting = clip_to_columns(text, std::max<std::size_t>(columns, 2));
    if (fitting.size() == text.size()) return text;
    const auto space = text.find_last_of(' ', fitting.size());
    if (space == std::string_view::npos || space == 0) return fitting;
    // Text without spaces may break anywhere.
    return starts_unspaced(text.substr(fitting.size())) ? fitting : text.substr(0, space);
}

std::string status_line(const LiveStatus& status, std::size_t columns) {
    const bool several = status.sources.size() > 1;
    const bool roomy = columns >= (several ? 76U : 50U);
    std::string line;
    for (const auto& source : status.sources) {
        if (several) line += fmt::format("{} ", name_of(source.kind).substr(0, 3));
        const char* gate = source.in_speech ? "speech" : "quiet";
        line += fmt::format("{} {:<6}  ", meter(source.level, roomy ? 12 : 4),
                            source.lost ? "lost" : gate);
    }
    line += fmt::format("lag {:.1f} s  ", to_seconds(status.lag));
    if (status.downloaded) {
        line += fmt::format("downloading {}%", static_cast<int>(*status.downloaded * 100));
    } else if (status.stopping) {
        line += "finishing";
    } else {
        line += status.loading ? "loading" : clock_text(to_seconds(status.position));
    }
    return std::string(clip_to_columns(line, columns));
}

void LiveScreen::add(const LiveEvent& event) {
    unwritten_ += text_.append(event);
    if (const auto* commit = std::get_if<CommitEvent>(&event)) drafts_.try_emplace(commit->speaker);
    if (const auto* draft = std::get_if<DraftEvent>(&event))
        drafts_[draft->speaker] = single_line(draft->text);
}

std::string LiveScreen::draw(const LiveStatus& status, ScreenSize size) {
    const std::size_t columns = size.columns - 1;  // Terminals differ over the last one.
    const std::string finished = take_finished_rows(columns);
    std::vector<std::string> rows = unfinished_rows(columns);
    rows.push_back(status_line(status, columns));
    if (rows.size() > size.rows)
        rows.erase(rows.begin(), rows.end() - static_cast<std::ptrdiff_t>(size.rows));

    std::string drawing = join(rows, "\r\n") + '\r';
    if (rows.size() > 1) drawing += fmt::format("\x1b[{}A", rows.size() - 1);
    if (finished.empty() && drawing == drawn_) return "";
    drawn_ = drawing;
    return fmt::format("{}{}{}{}{}", erase_below, finished, wrapping_off, drawing, wrapping_on);
}

std::string LiveScreen::erase(ScreenSize size) {
    drawn_.clear();
    return std::string(erase_below) + take_finished_rows(size.columns - 1);
}

std::string LiveScreen::close(ScreenSize size) {
    unwritten_ += text_.finish();
    return erase(size);
}

std::string LiveScreen::take_finished_rows(std::size_t columns) {
    std::string rows;
    std::string_view rest = unwritten_;
    for (;;) {
        const auto newline = rest.find('\n');
        std::string_view line = rest.substr(0, newline);
        if (newline == std::string_view::npos) {
            while (columns_of(line) > std::max<std::size_t>(columns, 2))
                rows += fmt::format("{}\n", take_row(line, columns));
            unwritten_ = std::string(line);
            return rows;
        }
        while (!line.empty()) rows += fmt::format("{}\n", take_row(line, columns));
        rest.remove_prefix(newline + 1);
    }
}

std::vector<std::string> LiveScreen::unfinished_rows(std::size_t columns) const {
    std::vector<std::string> rows;
    const auto& open = text_.open_speaker();
    if (open)
        add_draft(rows, unwritten_, drafts_.contains(*open) ? drafts_.at(*open) : "", columns);
    for (const auto& [speaker, draft] : drafts_) {
        const std::string held = text_.held_text(speaker);
        if (speaker == open || (held.empty() && draft.empty())) continue;
        add_draft(rows, speaker_label(speaker) + held,
                  held.empty() ? std::string(trim(draft)) : draft, columns);
    }
    if (rows.empty()) rows.emplace_back();  // The status stays put when speech starts.
    return rows;
}

void LiveScreen::add_draft(std::vector<std::string>& rows, std::string_view committed,
                           const std::string& draft, std::size_t columns) const {
    const std::string line = std::string(committed) + draft;
    for (std::string_view rest = line; !rest.empty();) {
        const std::size_t done = line.size() - rest.size();
        const std::string_view row = take_row(rest, columns);
        const std::size_t plain =
            std::min(row.size(), committed.size() - std::min(done, committed.size()));
        rows.push_back(
            use_colour_ && plain < row.size()
                ? fmt::format("{}\x1b[2m{}\x1b[22m", row.substr(0, plain), row.substr(plain))
                : std::string(row));
    }
}

}  // namespace earful::cli
