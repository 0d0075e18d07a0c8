#include "app/desktop/review/speaker_bar.h"

#include <QInputDialog>
#include <QMenu>
#include <QPainter>

#include "app/desktop/review/transcript_editor.h"
#include "app/desktop/strings.h"
#include "app/desktop/widgets/controls.h"
#include "pipeline/transcript/speaker_turns.h"
#include "support/colours.h"
#include "support/text.h"

namespace earful::desktop {
namespace {

/// The menu has them all.
constexpr std::size_t most_buttons = 5;
constexpr std::size_t most_shortcuts = 9;
constexpr std::size_t longest_name = 60;  ///< In columns.

QIcon dot_of(std::size_t index) {
    constexpr int size = 48;
    QPixmap dot(size, size);
    dot.fill(Qt::transparent);
    QPainter painter(&dot);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(QColor(distinct_colour(index)));
    painter.drawEllipse(dot.rect().adjusted(8, 8, -8, -8));
    painter.end();
    return dot;
}

/// Buttons and menus take "&" for the mark of a key.
QString caption_of(const std::string& speaker, std::size_t columns = longest_name) {
    const std::string name = single_line(speaker);
    const std::string_view start = clip_to_columns(name, columns);
    return to_qt(start).replace('&', "&&") + (start.size() < name.size() ? "…" : "");
}

}  // namespace

SpeakerBar::SpeakerBar(TranscriptEditor& editor) : editor_(editor), menu_(new QMenu(this)) {
    QHBoxLayout* row = make_row({});
    row->setContentsMargins({});
    for (std::size_t i = 0; i < most_buttons; ++i) {
        QPushButton* button =
            buttons_.emplace_back(make_button({}, [this, i] { rename(shown_.at(i)); }));
        button->setIcon(dot_of(i));
        button->setToolTip(
            QString("Click to rename. Alt+%1 gives them the line at the cursor").arg(i + 1));
        button->setMinimumWidth(48);
        row->addWidget(button);
    }
    row->addStretch();
    QPushButton* said_by = make_menu_button("Said by", menu_);
    said_by->setToolTip("Change who said the selected words, or the line at the cursor");
    row->addWidget(said_by);
    setLayout(row);
    for (std::size_t i = 0; i < most_shortcuts; ++i) {
        add_shortcut(this, QKeySequence(QString("Alt+%1").arg(i + 1)), [this, i] {
            if (i < shown_.size()) editor_.give_selection_to(std::string(shown_[i]));
        });
    }
    connect(menu_, &QMenu::aboutToShow, this, &SpeakerBar::fill_menu);
    connect(&editor, &TranscriptEditor::retimed, this, &SpeakerBar::show_speakers);
    connect(&editor, &TranscriptEditor::margin_clicked, menu_,
            [this](const QPoint& place) { menu_->popup(place); });
    hide();
}

void SpeakerBar::show_speakers() {
    if (shown_ == editor_.speakers()) return;
    shown_ = editor_.speakers();
    for (std::size_t i = 0; i < buttons_.size(); ++i) {
        buttons_[i]->setVisible(i < shown_.size());
        if (i < shown_.size()) buttons_[i]->setText(caption_of(shown_[i], 16));
    }
    setHidden(shown_.empty());
}

void SpeakerBar::fill_menu() {
    menu_->clear();
    const std::string current = editor_.speaker_at_cursor();
    const auto give_to = [this](const std::string& speaker) {
        editor_.give_selection_to(speaker);
        editor_.setFocus();
    };
    for (std::size_t i = 0; const std::string& speaker : shown_)
        menu_->addAction(dot_of(i++), caption_of(speaker), this,
                         [give_to, speaker] { give_to(speaker); });
    menu_->addAction("Someone else…", this, [this, give_to] {
        std::size_t number = shown_.size() + 1;
        while (std::ranges::count(shown_, numbered_speaker(number)) > 0) ++number;
        ask_for_name("Who said this?", numbered_speaker(number), give_to);
    });
    if (current.empty()) return;
    menu_->addSeparator();
    menu_->addAction("Rename " + caption_of(current) + "…", this,
                     [this, current] { rename(current); });
    for (const std::string& other : shown_) {
        if (other == current) continue;
        menu_->addAction("Merge " + caption_of(current) + " into " + caption_of(other), this,
                         [this, edit = SpeakerEdit{current, other}] {
                             editor_.edit_speakers({&edit, 1});
                         });
    }
}

void SpeakerBar::rename(const std::string& speaker) {
    ask_for_name("Who is this? Another speaker's name merges the two.", speaker,
                 [this, speaker](const std::string& name) {
                     const SpeakerEdit edit{speaker, name};
                     if (name != speaker) editor_.edit_speakers({&edit, 1});
                     editor_.setFocus();
                 });
}

void SpeakerBar::ask_for_name(const QString& question, const std::string& offered,
                              std::function<void(const std::string&)> named) {
    auto* dialog = new QInputDialog(window());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle("Speaker's name");
    dialog->setLabelText(question);
    dialog->setTextValue(to_qt(offered));
    connect(dialog, &QInputDialog::textValueSelected, this,
            [named = std::move(named)](const QString& typed) {
                const std::string name(trim(normalised(typed.toStdString())));
                if (!name.empty()) named(name);
            });
    dialog->open();
}

}  // namespace earful::desktop
