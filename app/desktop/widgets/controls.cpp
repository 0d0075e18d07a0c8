#include "app/desktop/widgets/controls.h"

#include <QComboBox>
#include <QMenu>
#include <QPainter>
#include <QShortcut>
#include <QStyle>
#include <QStyledItemDelegate>
#include <QWheelEvent>

namespace earful::desktop {
namespace {

/// A style sheet that rounds a box also takes its arrow away.
class Choice : public QComboBox {
public:
    Choice() {
        setProperty("framed", true);
        setFocusPolicy(Qt::StrongFocus);
        setItemDelegate(new QStyledItemDelegate(this));  // Its own ignores the style sheet.
    }

protected:
    /// Scrolling the page must not change a setting.
    void wheelEvent(QWheelEvent* event) override { event->ignore(); }
    void paintEvent(QPaintEvent* event) override {
        QComboBox::paintEvent(event);
        QPainter painter(this);
        icon_of(Symbol::down, &Colours::muted)
            .paint(&painter, {width() - 23, 0, 14, height()}, Qt::AlignCenter,
                   isEnabled() ? QIcon::Normal : QIcon::Disabled);
    }
};

}  // namespace

void set_tone(QWidget* widget, const char* tone) {
    if (widget->property("tone").toString() == tone) return;
    widget->setProperty("tone", tone);
    widget->style()->unpolish(widget);
    widget->style()->polish(widget);
}

void make_card(QFrame* frame) {
    frame->setProperty("card", true);
}

QFont scaled(QFont font, double factor) {
    font.setPointSizeF(QFontInfo(font).pointSizeF() * factor);
    return font;
}

QLabel* make_label(const QString& text, const char* tone) {
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    label->setProperty("tone", tone);
    return label;
}

QLabel* make_paragraph(const QString& text, const char* tone) {
    QLabel* label = make_label(text, tone);
    label->setWordWrap(true);
    label->setMinimumWidth(1);  // Or a long path would widen the window.
    return label;
}

QPushButton* make_button(const QString& text, Action action, const char* tone) {
    auto* button = new QPushButton(text);
    button->setProperty("tone", tone);
    button->setIconSize({22, 16});  // The spare width parts an icon from its text.
    button->setFocusPolicy(Qt::TabFocus);
    button->setAutoDefault(true);  // Enter presses it too.
    QObject::connect(button, &QPushButton::clicked, button, std::move(action));
    return button;
}

QPushButton* make_menu_button(const QString& text, QMenu* menu) {
    QPushButton* button = make_button(text, [] {});
    menu->setParent(button, menu->windowFlags());
    // The button's own menu would run an event loop inside the click.
    QObject::connect(button, &QPushButton::clicked, menu, [button, menu] {
        menu->popup(button->mapToGlobal(button->rect().bottomLeft()));
        menu->setActiveAction(menu->actions().front());
    });
    return button;
}

QToolButton* make_tool(Symbol symbol, const QString& name, Action action) {
    auto* button = new QToolButton;
    button->setProperty("framed", true);
    button->setIcon(icon_of(symbol));
    button->setAccessibleName(name);
    button->setToolTip(name);
    QObject::connect(button, &QToolButton::clicked, button, std::move(action));
    return button;
}

QComboBox* make_choice(const QString& name, const QList<std::pair<QString, QString>>& items,
                       std::function<void(const QString&)> chosen) {
    auto* box = new Choice;
    box->setAccessibleName(name);
    box->setAccessibleDescription(name);  // On Linux, Qt gives the current text as the name.
    box->setMaxVisibleItems(16);
    for (const auto& [text, value] : items) box->addItem(text, value);
    QObject::connect(box, &QComboBox::activated, box,
                     [box, chosen = std::move(chosen)] { chosen(box->currentData().toString()); });
    return box;
}

void show_tick(QAbstractButton* box, bool is_ticked) {
    const QSignalBlocker quiet(box);
    box->setChecked(is_ticked);
}

void show_choice(QComboBox* box, const QString& value) {
    box->setCurrentIndex(std::max(0, box->findData(value)));
}

QHBoxLayout* make_row(std::initializer_list<QWidget*> widgets) {
    auto* row = new QHBoxLayout;
    row->setSpacing(8);
    for (QWidget* widget : widgets) {
        if (widget == nullptr) row->addStretch();
        if (widget != nullptr) row->addWidget(widget);
    }
    return row;
}

void lay_out_column(QWidget* holder, QMargins margins, std::initializer_list<ColumnPart> parts) {
    auto* column = new QVBoxLayout(holder);
    column->setContentsMargins(margins);
    column->setSpacing(10);
    for (const auto& [content, stretch] : parts) {
        if (std::holds_alternative<std::nullptr_t>(content)) column->addStretch(stretch);
        if (const auto* widget = std::get_if<QWidget*>(&content))
            column->addWidget(*widget, stretch);
        if (const auto* row = std::get_if<QLayout*>(&content)) column->addLayout(*row, stretch);
    }
}

void add_shortcut(QWidget* owner, const QKeySequence& keys, Action action) {
    QObject::connect(new QShortcut(keys, owner), &QShortcut::activated, owner, std::move(action));
}

void set_first_focus(QWidget* holder, QWidget* first) {
    holder->setProperty("first_focus", QVariant::fromValue(first));
}

void focus_first_in(QWidget* holder) {
    while (auto* first = holder->property("first_focus").value<QWidget*>()) holder = first;
    holder->setFocus();
}

ElidedLabel::ElidedLabel(const QString& text) {
    setTextFormat(Qt::PlainText);
    setText(text);
    QSizePolicy policy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    policy.setHorizontalStretch(1);
    setSizePolicy(policy);
}

void ElidedLabel::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.drawText(rect(), Qt::AlignVCenter | Qt::TextSingleLine,
                     fontMetrics().elidedText(text(), Qt::ElideMiddle, width()));
}

QLabel* make_title(const QString& text) {
    auto* label = new ElidedLabel(text);
    QFont font = scaled(label->font(), 1.45);
    font.setWeight(QFont::DemiBold);
    label->setFont(font);
    label->setMinimumHeight(32);
    return label;
}

QFrame* make_empty_state(Symbol symbol, const QString& title, const QString& advice) {
    class Picture : public QWidget {
    public:
        explicit Picture(Symbol shown) : icon_(icon_of(shown, &Colours::accent)) {
            setFixedHeight(44);
        }

    protected:
        void paintEvent(QPaintEvent* /*event*/) override {
            QPainter painter(this);
            icon_.paint(&painter, rect());
        }

    private:
        QIcon icon_;
    };

    auto* frame = new QFrame;
    make_card(frame);
    QLabel* heading = make_label(title);
    heading->setFont(scaled(heading->font(), 1.25));
    QLabel* body = make_paragraph(advice);
    for (QLabel* label : {heading, body}) label->setAlignment(Qt::AlignHCenter);

    lay_out_column(frame, page_margins,
                   {{nullptr, 2}, {new Picture(symbol)}, {heading}, {body}, {nullptr, 3}});
    return frame;
}

}  // namespace earful::desktop
