#include "app/desktop/live/captions.h"

#include <QGuiApplication>
#include <QKeyEvent>
#include <QPainter>
#include <QScreen>
#include <QSizeGrip>
#include <QTextLayout>
#include <QWindow>

#include "app/desktop/settings.h"
#include "app/desktop/strings.h"
#include "app/desktop/widgets/controls.h"
#include "pipeline/transcript/formats/speaker_label.h"

namespace earful::desktop {
namespace {

constexpr int shown_lines = 2;
constexpr int margin = 16;
constexpr int key_step = 24;

QRect first_place() {
    const QRect screen = QGuiApplication::primaryScreen()->availableGeometry();
    const int width = std::min(900, screen.width() - 40);
    return {screen.center().x() - width / 2, screen.bottom() - 180, width, 1};
}

}  // namespace

Captions::Captions(Settings& settings)
    : QWidget(nullptr, Qt::Window | Qt::FramelessWindowHint | Qt::WindowStaysOnTopHint),
      settings_(settings),
      tools_(new QWidget) {
    setWindowTitle("Earful captions");
    setAccessibleName("Captions");
    setAttribute(Qt::WA_TranslucentBackground);
    setAttribute(Qt::WA_ShowWithoutActivating);
    setAttribute(Qt::WA_QuitOnClose, false);
    setFocusPolicy(Qt::StrongFocus);
    setCursor(Qt::SizeAllCursor);
    setMinimumWidth(320);

    QHBoxLayout* row =
        make_row({make_tool(Symbol::minus, "Smaller text", [this] { change_size(-2); }),
                  make_tool(Symbol::plus, "Larger text", [this] { change_size(2); }),
                  make_tool(Symbol::contrast, "Change contrast", [this] { change_contrast(); }),
                  make_tool(Symbol::close, "Close captions", [this] { close(); })});
    row->setContentsMargins({});
    row->setSpacing(2);
    tools_->setLayout(row);
    tools_->setCursor(Qt::ArrowCursor);
    tools_->setStyleSheet("QToolButton { background: palette(base); }");
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(4, 4, 4, 4);
    layout->setSpacing(0);
    layout->addWidget(tools_, 0, Qt::AlignRight);
    layout->addStretch();
    layout->addWidget(new QSizeGrip(this), 0, Qt::AlignRight);
    tools_->hide();

    const QRect stored = settings->caption_place;
    setGeometry(stored.isValid() && QGuiApplication::screenAt(stored.center()) != nullptr
                    ? stored
                    : first_place());
    settled_.setSingleShot(true);
    settled_.setInterval(500);
    connect(&settled_, &QTimer::timeout, this,
            [this] { settings_.set(&Preferences::caption_place, geometry()); });
    connect(&settings, &Settings::changed, this, &Captions::apply_settings);
    apply_settings();
}

void Captions::start_anew(const QString& placeholder) {
    lines_.finish();
    committed_.clear();
    drafts_.clear();
    placeholder_ = placeholder;
    update();
}

void Captions::add(const LiveEvent& event) {
    if (const auto* fresh = std::get_if<DraftEvent>(&event)) drafts_[fresh->speaker] = fresh->text;
    if (const auto* words = std::get_if<CommitEvent>(&event)) drafts_.erase(words->speaker);
    if (const auto* end = std::get_if<EndEvent>(&event)) drafts_.erase(end->speaker);
    committed_ += to_qt(lines_.append(event)).replace('\n', QChar::LineSeparator);
    forget_old_lines();
    setAccessibleDescription(committed_);
    update();
}

QString Captions::draft() const {
    for (const auto& [speaker, text] : drafts_) {
        if (lines_.open_speaker() == speaker) return to_qt(single_line(text));
        if (!lines_.open_speaker() && !text.empty())
            return to_qt(speaker_label(speaker) + std::string(trim(single_line(text))));
    }
    return {};
}

void Captions::forget_old_lines() {
    QTextLayout layout(committed_);
    lay_out(layout);
    // Some are kept for a window that is widened.
    if (const int spare = layout.lineCount() - 3 * shown_lines; spare > 0)
        committed_.remove(0, layout.lineAt(spare).textStart());
}

void Captions::lay_out(QTextLayout& layout) const {
    QFont large = font();
    large.setPointSize(settings_->caption_size);
    layout.setFont(large);
    QTextOption option;
    option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    option.setTextDirection(layout.text().isRightToLeft() ? Qt::RightToLeft : Qt::LeftToRight);
    layout.setTextOption(option);
    layout.beginLayout();
    for (QTextLine line = layout.createLine(); line.isValid(); line = layout.createLine())
        line.setLineWidth(width() - 2 * margin);
    layout.endLayout();
}

const CaptionContrast& Captions::contrast() const {
    const auto* found =
        std::ranges::find(caption_contrasts, settings_->caption_contrast, &CaptionContrast::name);
    return found != caption_contrasts.end() ? *found : caption_contrasts.front();
}

void Captions::change_size(int points) {
    settings_.set(&Preferences::caption_size,
                  std::clamp(settings_->caption_size + points, Preferences::smallest_captions,
                             Preferences::largest_captions));
}

void Captions::change_contrast() {
    const auto next = static_cast<std::size_t>(&contrast() - caption_contrasts.data() + 1);
    settings_.set(&Preferences::caption_contrast,
                  caption_contrasts.at(next % caption_contrasts.size()).name);
}

void Captions::apply_settings() {
    QFont large = font();
    large.setPointSize(settings_->caption_size);
    const int tall = shown_lines * QFontMetrics(large).height() * 11 / 10 + margin;
    // It grows away from the nearer edge of the screen.
    if (isVisible() && geometry().center().y() > screen()->geometry().center().y())
        move(x(), y() + height() - tall);
    setFixedHeight(tall);
    if (const int below = geometry().bottom() - screen()->geometry().bottom(); below > 0)
        move(x(), y() - below);
    update();
}

void Captions::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(QColor::fromRgba(contrast().background));
    painter.drawRoundedRect(rect(), 10, 10);

    QString text = committed_ + draft();
    if (text.endsWith(QChar::LineSeparator)) text.chop(1);
    QTextLayout layout(text.isEmpty() ? placeholder_ : text);
    QTextCharFormat dimmed;
    dimmed.setForeground(faded(contrast().text, 0.65F));
    const auto final_length = static_cast<int>(committed_.size());
    layout.setFormats(
        {{final_length, std::max(0, static_cast<int>(layout.text().size()) - final_length),
          dimmed}});
    lay_out(layout);
    painter.setPen(QColor(contrast().text));
    const double pitch = static_cast<double>(height() - margin) / shown_lines;
    for (int row = 0, index = std::max(0, layout.lineCount() - shown_lines);
         index < layout.lineCount(); ++row, ++index) {
        const QTextLine line = layout.lineAt(index);
        line.draw(&painter, {margin, (margin + pitch - line.height()) / 2 + row * pitch});
    }
}

bool Captions::event(QEvent* event) {
    switch (event->type()) {
        case QEvent::Enter:
        case QEvent::Leave:
            tools_->setVisible(event->type() == QEvent::Enter);
            break;
        case QEvent::MouseButtonPress:
            windowHandle()->startSystemMove();
            break;
        case QEvent::Move:
        case QEvent::Resize:
            if (isVisible()) settled_.start();
            break;
        case QEvent::Close:
            Q_EMIT closed();
            break;
        default:
            break;
    }
    return QWidget::event(event);
}

void Captions::keyPressEvent(QKeyEvent* event) {
    switch (event->key()) {
        case Qt::Key_Left:
            return move(x() - key_step, y());
        case Qt::Key_Right:
            return move(x() + key_step, y());
        case Qt::Key_Up:
            return move(x(), y() - key_step);
        case Qt::Key_Down:
            return move(x(), y() + key_step);
        case Qt::Key_Plus:
        case Qt::Key_Equal:
            return change_size(2);
        case Qt::Key_Minus:
            return change_size(-2);
        case Qt::Key_C:
            return change_contrast();
        case Qt::Key_Escape:
            close();
            return;
        default:
            return event->ignore();
    }
}

}  // namespace earful::desktop
