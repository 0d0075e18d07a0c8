#pragma once

#include <QDeadlineTimer>
#include <QPlainTextEdit>
#include <optional>

#include "pipeline/transcript/correction.h"
#include "pipeline/transcript/speaker_edits.h"

namespace earful::desktop {

/// A transcript as editable text, a paragraph for each segment, with their times in a margin. Only
/// what is in view is marked, so length costs little.
class TranscriptEditor : public QPlainTextEdit {
    Q_OBJECT
public:
    TranscriptEditor();

    void load(Transcript transcript);
    /// Replaces all the text, as one step that can be undone.
    void restore(const QString& text);
    const Transcript& original() const { return correction_.original(); }
    Transcript corrected() const;
    /// One for each paragraph. Those of blank ones are empty.
    const std::vector<Transcript::Segment>& segments() const { return segments_; }

    std::vector<Transcript::Gap> gaps() const { return correction_.gaps_beside(segments_); }

    /// In the order in which they first speak, which also gives their colours.
    const std::vector<std::string>& speakers() const { return speakers_; }
    /// What would turn the speakers that were last saved into those of now.
    std::vector<SpeakerEdit> unsaved_speaker_edits() const;
    void mark_saved();
    /// As one step that can be undone.
    void edit_speakers(std::span<const SpeakerEdit> edits);
    const std::string& speaker_at_cursor() const;
    /// Gives them the selected words, which become lines of their own, or else the cursor's line.
    void give_selection_to(const std::string& speaker);

    /// Highlights the word that is spoken then. It scrolls there unless the user is typing.
    void show_moment(Samples position);
    /// Marks each place where it stands, in any case.
    void set_search(const QString& text);
    /// Selects the next or previous match, going round at the ends.
    void find_match(bool backwards);
    /// Which match is selected, from 1 or else 0, and how many there are.
    std::pair<int, int> match_count() const;
    bool is_uncertain(const Word& word) const { return word.probability < certain_; }
    /// Selects and plays the next uncertain word. Returns false if there is none.
    bool find_uncertain();
    void play_at_cursor();

Q_SIGNALS:
    void retimed();
    /// The margin was clicked at that place on the screen, and the cursor is on that line.
    void margin_clicked(const QPoint& place);
    /// From a word to the end of its segment.
    void play_wanted(earful::Interval time);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    /// A word's place in the document. Without word times, it is a whole paragraph's.
    struct Span {
        int from = 0;
        int to = 0;
        Interval time;
        bool is_uncertain = false;
    };

    class SpeakerStep;

    std::vector<std::string> lines() const;
    std::vector<int> origins() const;
    void retime();
    void find_matches();
    std::vector<Span> spans_of(const QTextBlock& block) const;
    QTextCursor cursor_over(int from, int to) const;
    std::vector<QTextBlock> blocks_in_view() const;
    void paint_marks(QPainter& painter, const QTextBlock& block) const;
    void paint_margin();
    void fit_margin();
    void click_margin(const QMouseEvent& event);

    float certain_ = 0;
    Correction correction_{{}};
    std::vector<Transcript::Segment> segments_;
    std::vector<SpeakerEdit> speaker_edits_;
    std::vector<SpeakerEdit> saved_edits_;
    std::vector<std::string> speakers_;
    QWidget* margin_;
    std::optional<Span> current_;
    QString search_;
    std::vector<int> matches_;  ///< Where each starts.
    QDeadlineTimer typing_{0};
    QPointF last_click_;  ///< In the viewport.
};

}  // namespace earful::desktop
