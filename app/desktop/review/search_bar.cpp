#include "app/desktop/review/search_bar.h"

#include <QGuiApplication>
#include <QLineEdit>

#include "app/desktop/review/transcript_editor.h"
#include "app/desktop/widgets/controls.h"

namespace earful::desktop {

SearchBar::SearchBar(TranscriptEditor& editor)
    : editor_(editor), field_(new QLineEdit), count_(make_label({}, "muted")) {
    field_->setAccessibleName("Search");
    field_->setPlaceholderText("Search");
    field_->setMaximumWidth(260);
    field_->setAcceptDrops(false);
    QHBoxLayout* row =
        make_row({field_, make_tool(Symbol::up, "Previous match", [this] { step(true); }),
                  make_tool(Symbol::down, "Next match", [this] { step(false); }), count_, nullptr});
    row->setStretch(0, 1);
    row->setContentsMargins({});
    setLayout(row);

    connect(field_, &QLineEdit::textChanged, this, [this](const QString& text) {
        editor_.set_search(text);
        show_count();
    });
    connect(field_, &QLineEdit::returnPressed, this,
            [this] { step(QGuiApplication::keyboardModifiers().testFlag(Qt::ShiftModifier)); });
    connect(&editor, &TranscriptEditor::retimed, this, &SearchBar::show_count);
    add_shortcut(this, QKeySequence::Find, [this] {
        field_->setFocus();
        field_->selectAll();
    });
    add_shortcut(this, Qt::Key_F3, [this] { step(false); });
    add_shortcut(this, Qt::SHIFT | Qt::Key_F3, [this] { step(true); });
    add_shortcut(this, Qt::Key_Escape, [this] { editor_.setFocus(); });
}

void SearchBar::step(bool backwards) {
    editor_.find_match(backwards);
    show_count();
}

void SearchBar::show_count() {
    const auto [current, total] = editor_.match_count();
    const QString found =
        current > 0 ? QString("%1 of %2").arg(current).arg(total) : QString("%1 found").arg(total);
    count_->setText(field_->text().isEmpty() ? QString() : found);
}

}  // namespace earful::desktop
