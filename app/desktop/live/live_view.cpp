#include "app/desktop/live/live_view.h"

#include <QEvent>
#include <QScrollBar>

#include "app/desktop/strings.h"
#include "app/desktop/widgets/controls.h"
#include "pipeline/transcript/formats/speaker_label.h"

namespace earful::desktop {
namespace {

/// In characters. Past this, the end of a sentence ends the paragraph.
constexpr int long_paragraph = 400;

QTextCharFormat dimmed() {
    QTextCharFormat format;
    format.setForeground(colours().muted);
    format.setFontItalic(true);
    return format;
}

}  // namespace

LiveView::LiveView() {
    make_card(this);
    setAccessibleName("Live transcript");
    setReadOnly(true);
    setAcceptDrops(false);
    setUndoRedoEnabled(false);
    setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    setFont(scaled(font(), 1.35));
    document()->setDocumentMargin(16);
    QScrollBar* bar = verticalScrollBar();
    connect(bar, &QScrollBar::valueChanged, this,
            [this, bar](int value) { follows_ = value == bar->maximum(); });
    connect(bar, &QScrollBar::rangeChanged, this, [this, bar] {
        if (follows_) bar->setValue(bar->maximum());
    });
}

void LiveView::start_anew() {
    lines_.clear();
    clear();
    follows_ = true;
}

void LiveView::add(const LiveEvent& event) {
    if (const auto* draft = std::get_if<DraftEvent>(&event)) {
        if (draft->text.empty() && !lines_.contains(draft->speaker)) return;
        replace_draft(line_of(draft->speaker), draft->text, dimmed());
    } else if (const auto* words = std::get_if<CommitEvent>(&event)) {
        commit(*words);
    } else if (const auto* end = std::get_if<EndEvent>(&event)) {
        end_line(end->speaker);
    } else if (const auto* gap = std::get_if<GapEvent>(&event)) {
        note_gap(*gap);
    }
}

void LiveView::drop_drafts() {
    while (!lines_.empty()) end_line(std::string(lines_.begin()->first));
}

LiveView::Line& LiveView::line_of(const std::string& speaker) {
    const auto [place, is_new] = lines_.try_emplace(speaker);
    if (is_new) {
        place->second.block = new_paragraph().block();
        write_label(place->second, speaker);
    }
    return place->second;
}

void LiveView::write_label(Line& line, const std::string& label) {
    QTextCursor cursor(line.block);
    cursor.movePosition(QTextCursor::EndOfBlock, QTextCursor::KeepAnchor);
    QTextCharFormat bold;
    bold.setFontWeight(QFont::DemiBold);
    cursor.insertText(to_qt(speaker_label(label)), bold);
    line.committed = cursor.positionInBlock();
    line.label = label;
}

int LiveView::replace_draft(const Line& line, const std::string& text,
                            const QTextCharFormat& format) {
    QTextCursor cursor(line.block);
    cursor.setPosition(line.block.position() + line.committed);
    cursor.movePosition(QTextCursor::EndOfBlock, QTextCursor::KeepAnchor);
    const std::string plain = single_line(text);
    const QString shown = to_qt(line.has_words ? plain : trim(plain));
    cursor.insertText(shown, format);
    return static_cast<int>(shown.size());
}

void LiveView::commit(const CommitEvent& event) {
    if (const Line& open = line_of(event.speaker); open.has_words && open.label != event.label())
        end_line(event.speaker);
    Line& line = line_of(event.speaker);
    if (line.label != event.label()) write_label(line, event.label());
    line.committed += replace_draft(line, event.text(), {});
    line.has_words = true;
    if (line.committed > long_paragraph && ends_sentence(event.text())) end_line(event.speaker);
}

void LiveView::end_line(const std::string& speaker) {
    const auto place = lines_.find(speaker);
    if (place == lines_.end()) return;
    const Line line = place->second;
    lines_.erase(place);
    replace_draft(line, "", {});
    if (line.has_words) return;
    // Its draft came to nothing. Joining paragraphs would move the other speaker's.
    QTextCursor cursor(line.block);
    cursor.movePosition(QTextCursor::EndOfBlock, QTextCursor::KeepAnchor);
    cursor.removeSelectedText();
}

void LiveView::note_gap(const GapEvent& gap) {
    new_paragraph().insertText('[' + to_qt(speaker_label(gap.speaker)) + "no text from " +
                                   clock_of(gap.time.start) + " to " + clock_of(gap.time.end) +
                                   ": " + to_qt(gap.reason) + ']',
                               dimmed());
}

QTextCursor LiveView::new_paragraph() {
    QTextCursor cursor(document());
    cursor.movePosition(QTextCursor::End);
    const bool is_taken = std::ranges::any_of(
        lines_, [&](const auto& entry) { return entry.second.block == cursor.block(); });
    if (is_taken || cursor.block().length() > 1) cursor.insertBlock();
    QTextBlockFormat format;
    format.setBottomMargin(10);
    format.setLineHeight(115, QTextBlockFormat::ProportionalHeight);
    cursor.setBlockFormat(format);
    return cursor;
}

void LiveView::changeEvent(QEvent* event) {
    QTextEdit::changeEvent(event);
    if (event->type() != QEvent::PaletteChange) return;
    for (QTextBlock block = document()->begin(); block.isValid(); block = block.next()) {
        for (const auto& range : block.textFormats()) {
            if (!range.format.fontItalic()) continue;
            QTextCursor cursor(block);
            cursor.setPosition(block.position() + range.start);
            cursor.setPosition(cursor.position() + range.length, QTextCursor::KeepAnchor);
            cursor.setCharFormat(dimmed());
        }
    }
}

}  // namespace earful::desktop
