// The editor's corrections of who said what.
#include <QMouseEvent>
#include <QTextBlock>

#include "app/desktop/review/transcript_editor.h"

namespace earful::desktop {
namespace {

/// The words between the two cursors, which then lie on the first and the last of those lines.
void put_on_own_lines(QTextCursor& first, QTextCursor& last) {
    const auto is_space = [&](int at) { return first.document()->characterAt(at).isSpace(); };
    while (is_space(first.position())) first.movePosition(QTextCursor::NextCharacter);
    while (is_space(last.position() - 1)) last.movePosition(QTextCursor::PreviousCharacter);
    // Whole words go, with their punctuation, in scripts that part them by spaces.
    const auto is_in_word = [&](int at) {
        const QChar letter = first.document()->characterAt(at);
        return !letter.isSpace() && letter.category() != QChar::Letter_Other;
    };
    while (!first.atBlockStart() && is_in_word(first.position() - 1))
        first.movePosition(QTextCursor::PreviousCharacter);
    while (!last.atBlockEnd() && is_in_word(last.position()))
        last.movePosition(QTextCursor::NextCharacter);
    first.beginEditBlock();
    if (!first.atBlockStart()) {
        if (is_space(first.position() - 1)) first.deletePreviousChar();
        first.insertBlock();
    }
    if (!last.atBlockEnd()) {
        if (is_space(last.position())) last.deleteChar();
        last.insertBlock();
        last.movePosition(QTextCursor::PreviousCharacter);
    }
    first.endEditBlock();
}

}  // namespace

/// Takes its turn among the edits of the text, in the document's own history.
class TranscriptEditor::SpeakerStep final : public QAbstractUndoItem {
public:
    SpeakerStep(TranscriptEditor& editor, std::span<const SpeakerEdit> edits)
        : editor_(editor), edits_(edits.begin(), edits.end()) {}

    void undo() override {
        editor_.speaker_edits_.resize(editor_.speaker_edits_.size() - edits_.size());
        show();
    }
    void redo() override {
        std::ranges::copy(edits_, std::back_inserter(editor_.speaker_edits_));
        show();
    }

private:
    void show() {
        editor_.document()->setModified(true);
        editor_.retime();
    }

    TranscriptEditor& editor_;
    std::vector<SpeakerEdit> edits_;
};

void TranscriptEditor::edit_speakers(std::span<const SpeakerEdit> edits) {
    if (edits.empty()) return;
    auto step = std::make_unique<SpeakerStep>(*this, edits);
    step->redo();
    document()->appendUndoItem(step.release());
}

void TranscriptEditor::mark_saved() {
    saved_edits_ = speaker_edits_;
    document()->setModified(false);
}

std::vector<SpeakerEdit> TranscriptEditor::unsaved_speaker_edits() const {
    const auto [saved, fresh] = std::ranges::mismatch(saved_edits_, speaker_edits_);
    if (saved == saved_edits_.end()) return {fresh, speaker_edits_.end()};
    // Some that were saved have been undone, and a merge has no opposite.
    std::vector<Transcript::Segment> before = correction_.segments_for(lines(), origins());
    apply_edits(saved_edits_, before);
    std::vector<SpeakerEdit> edits;
    for (std::size_t i = 0; i < before.size(); ++i) {
        if (!before[i].text.empty() && before[i].speaker != segments_[i].speaker)
            edits.push_back({before[i].speaker, segments_[i].speaker, before[i].time});
    }
    return edits;
}

const std::string& TranscriptEditor::speaker_at_cursor() const {
    return segments_.at(static_cast<std::size_t>(textCursor().blockNumber())).speaker;
}

void TranscriptEditor::give_selection_to(const std::string& speaker) {
    const QTextCursor selection = textCursor();
    QTextCursor first = cursor_over(selection.selectionStart(), selection.selectionStart());
    QTextCursor last = cursor_over(selection.selectionEnd(), selection.selectionEnd());
    if (!selection.selectedText().trimmed().isEmpty()) put_on_own_lines(first, last);
    std::vector<SpeakerEdit> edits;
    for (int line = first.blockNumber(); line <= last.blockNumber(); ++line) {
        const Transcript::Segment& segment = segments_.at(static_cast<std::size_t>(line));
        if (!segment.text.empty() && segment.speaker != speaker)
            edits.push_back({segment.speaker, speaker, segment.time});
    }
    edit_speakers(edits);
    setTextCursor(last);
}

void TranscriptEditor::click_margin(const QMouseEvent& event) {
    const QTextCursor line = cursorForPosition({0, event.position().toPoint().y()});
    const QTextCursor selection = textCursor();
    if (line.block().position() > selection.selectionEnd() ||
        line.block().position() + line.block().length() <= selection.selectionStart())
        setTextCursor(line);
    Q_EMIT margin_clicked(event.globalPosition().toPoint());
}

}  // namespace earful::desktop
