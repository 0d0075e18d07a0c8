#include "app/cli/live_output.h"

#include <fmt/format.h>

#include "pipeline/transcript/formats/json.h"
#include "support/text.h"

namespace earful::cli {

LiveOutput::LiveOutput(const LiveCommand& command, Console& console)
    : console_(console), form_(command.format == "jsonl" ? Form::events : Form::text) {
    if (form_ == Form::text && is_terminal(standard_output)) {
        form_ = Form::screen_only;
        terminal_ = standard_output;
    } else {
        if (form_ == Form::text && command.once) form_ = Form::dictation;
        // What goes into a pipe may come out on the same terminal.
        const bool stays_clear = form_ == Form::dictation || is_stored(standard_output);
        if (stays_clear && is_terminal(standard_error)) terminal_ = standard_error;
    }
    if (terminal_ < 0) return;
    screen_.emplace(colour_allowed());
    keyboard_.emplace(terminal_);
}

void LiveOutput::add(const LiveEvent& event) {
    if (const auto* notice = std::get_if<Notice>(&event)) return tell(*notice);
    if (screen_) screen_->add(event);
    if (form_ == Form::events) return console_.result(to_json(event));
    if (form_ == Form::text) console_.result(text_.append(event));

    if (const auto* commit = std::get_if<CommitEvent>(&event);
        commit != nullptr && form_ == Form::dictation) {
        dictation_ += commit->text();
    } else if (const auto* gap = std::get_if<GapEvent>(&event);
               gap != nullptr && gap->reason != gap_reason::noise &&
               gap->time.length() >= milliseconds(100)) {
        tell({fmt::format("{}no text for {:.1f} s from {} ({})", speaker_label(gap->speaker),
                          to_seconds(gap->time.length()), clock_text(to_seconds(gap->time.start)),
                          gap->reason)});
    }
}

void LiveOutput::tell(const Notice& notice) {
    if (screen_) write_or_drop(terminal_, screen_->erase(screen_size()));
    if (notice.is_warning) {
        console_.warning(notice.text);
    } else {
        console_.notice(notice.text);
    }
}

void LiveOutput::show(const LiveStatus& status) {
    if (keyboard_) keyboard_->renew();
    if (screen_) write_or_drop(terminal_, screen_->draw(status, screen_size()));
}

void LiveOutput::finish() {
    close_screen();
    if (form_ == Form::text) console_.result(text_.finish());
    // With no newline, which a typing tool would press as Enter.
    if (form_ == Form::dictation) console_.result(trim(single_line(dictation_)));
}

void LiveOutput::close_screen() noexcept {
    if (screen_) write_or_drop(terminal_, screen_->close(screen_size()));
    screen_.reset();
    keyboard_.reset();
}

ScreenSize LiveOutput::screen_size() const {
    return {terminal_columns(terminal_), terminal_rows(terminal_)};
}

}  // namespace earful::cli
