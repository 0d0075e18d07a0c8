#pragma once

#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>
#include <QToolButton>
#include <functional>
#include <variant>

#include "app/desktop/look/icons.h"

class QComboBox;

// Makers of ordinary controls, in the application's style. A layout is to take each result.
namespace earful::desktop {

using Action = std::function<void()>;

/// One of the style sheet's tones: "primary", "muted", "danger", or "" for none.
void set_tone(QWidget* widget, const char* tone);
/// Gives it a surface and a border.
void make_card(QFrame* frame);
QFont scaled(QFont font, double factor);

/// Its text is never read as markup.
QLabel* make_label(const QString& text = {}, const char* tone = "");
/// A label that wraps.
QLabel* make_paragraph(const QString& text = {}, const char* tone = "muted");
QPushButton* make_button(const QString& text, Action action, const char* tone = "");
QPushButton* make_menu_button(const QString& text, QMenu* menu);
QToolButton* make_tool(Symbol symbol, const QString& name, Action action);
/// Items are pairs of a text and the value that `chosen` is given.
QComboBox* make_choice(const QString& name, const QList<std::pair<QString, QString>>& items,
                       std::function<void(const QString& value)> chosen);
/// Shows the item with that value, or else the first.
void show_choice(QComboBox* box, const QString& value);
/// Without the signal `toggled`, which unlike `clicked` also comes from a screen reader.
void show_tick(QAbstractButton* box, bool is_ticked);

/// A null stands for space that stretches.
QHBoxLayout* make_row(std::initializer_list<QWidget*> widgets);

struct ColumnPart {
    std::variant<std::nullptr_t, QWidget*, QLayout*> content;  ///< Null for space that stretches.
    int stretch = 0;
};
inline constexpr QMargins page_margins{20, 16, 20, 16};
/// Fills `holder` with the parts, from the top down.
void lay_out_column(QWidget* holder, QMargins margins, std::initializer_list<ColumnPart> parts);

/// The keys work while `owner` is shown.
void add_shortcut(QWidget* owner, const QKeySequence& keys, Action action);

/// One line that gives way in the middle, rather than widen the window.
class ElidedLabel : public QLabel {
public:
    explicit ElidedLabel(const QString& text = {});

protected:
    void paintEvent(QPaintEvent* event) override;
};

QLabel* make_title(const QString& text);

/// What a page shows while it has nothing else.
QFrame* make_empty_state(Symbol symbol, const QString& title, const QString& advice);

/// Where the keyboard starts in `holder`. A focus proxy would make Tab skip the controls before it.
void set_first_focus(QWidget* holder, QWidget* first);
void focus_first_in(QWidget* holder);

}  // namespace earful::desktop
