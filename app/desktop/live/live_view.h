#pragma once

#include <QTextBlock>
#include <QTextEdit>
#include <map>

#include "pipeline/transcript/events.h"

namespace earful::desktop {

/// Live text: a paragraph for each utterance, in which a dimmed draft follows the committed words.
/// It keeps to the end, unless the reader has scrolled away.
class LiveView : public QTextEdit {
public:
    LiveView();

    void start_anew();
    void add(const LiveEvent& event);
    void drop_drafts();

protected:
    void changeEvent(QEvent* event) override;

private:
    /// The paragraph that a speaker is adding to.
    struct Line {
        QTextBlock block;
        int committed = 0;  ///< How many of its characters are final, with the speaker's name.
        bool has_words = false;
        std::string label{};
    };

    Line& line_of(const std::string& speaker);
    /// In place of all that the line has.
    static void write_label(Line& line, const std::string& label);
    /// Returns how many characters it wrote.
    static int replace_draft(const Line& line, const std::string& text,
                             const QTextCharFormat& format);
    void commit(const CommitEvent& event);
    void end_line(const std::string& speaker);
    void note_gap(const GapEvent& gap);
    QTextCursor new_paragraph();

    std::map<std::string, Line> lines_;
    bool follows_ = true;
};

}  // namespace earful::desktop
