#include "app/desktop/dictation/signs.h"

#include <QApplication>
#include <QClipboard>
#include <QProcess>

#include "app/desktop/dictation/dictation.h"
#include "app/desktop/look/icons.h"

namespace earful::desktop {
namespace {

constexpr int milliseconds_of_trouble = 8000;

QString wording_of(Dictation::State state, const Take::Progress& progress) {
    if (progress.downloaded)
        return QString("Downloading a model: %1%")
            .arg(static_cast<int>(100 * *progress.downloaded));
    if (state == Dictation::State::listening)
        return progress.hears ? "Listening" : "Waiting for the microphone";
    return state == Dictation::State::typing ? "Writing" : "";
}

/// The application's own icon, with a dot in a colour that shows on any panel.
QIcon icon_with_dot(const QColor& colour) {
    constexpr int side = 64;
    QPixmap picture = application_icon().pixmap(side);
    picture.setDevicePixelRatio(picture.width() / double{side});
    QPainter painter(&picture);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(Qt::white, 4));
    painter.setBrush(colour);
    painter.drawEllipse(26, 26, 36, 36);
    painter.end();
    return picture;
}

}  // namespace

Signs::Signs(Dictation& dictation)
    : dictation_(dictation),
      toggle_(menu_.addAction({}, this, [this] { dictation_.obey(dictation::Order::toggle); })),
      copy_(menu_.addAction("Copy the last text", this, [this] {
          QApplication::clipboard()->setText(dictation_.last_text().trimmed());
      })) {
    menu_.addAction("Open Earful", this,
                    [] { QProcess::startDetached(QApplication::applicationFilePath(), {}); });
    menu_.addAction("Quit dictation", this, [this] { dictation_.obey(dictation::Order::quit); });
    tray_.setContextMenu(&menu_);
    connect(&tray_, &QSystemTrayIcon::activated, this,
            [this](QSystemTrayIcon::ActivationReason reason) {
                if (reason == QSystemTrayIcon::Trigger) toggle_->trigger();
            });
    trouble_shown_.setSingleShot(true);
    connect(&trouble_shown_, &QTimer::timeout, this, &Signs::show_state);
    connect(&dictation, &Dictation::changed, this, &Signs::show_state);
    connect(&dictation, &Dictation::troubled, this, &Signs::show_trouble);
    show_state();
    tray_.show();
}

void Signs::show_trouble(const QString& message) {
    trouble_ = message;
    trouble_shown_.start(milliseconds_of_trouble);
    show_state();
}

void Signs::show_state() {
    const Dictation::State state = dictation_.state();
    const Take::Progress progress = dictation_.progress();
    const bool is_listening = state == Dictation::State::listening;
    if (!std::exchange(was_listening_, is_listening) && is_listening) {
        trouble_.clear();
        trouble_shown_.stop();
    }
    const QString wording = wording_of(state, progress);
    const bool has_trouble = trouble_shown_.isActive();
    indicator_.show_sign(
        {has_trouble ? trouble_ : wording, has_trouble,
         is_listening && progress.hears ? std::optional(progress.level) : std::nullopt,
         progress.in_speech});

    copy_->setEnabled(!dictation_.last_text().isEmpty());
    const QString resting =
        state == Dictation::State::loading ? "Loading the model" : "Ready to dictate";
    const QString tip =
        (wording.isEmpty() ? resting : wording) + (trouble_.isEmpty() ? "" : ". " + trouble_);
    if (std::exchange(shown_in_tray_, tip) == tip) return;
    toggle_->setText(is_listening ? "Stop and type" : "Start dictating");
    tray_.setToolTip("Earful: " + tip);
    if (is_listening) return tray_.setIcon(icon_with_dot({220, 40, 45}));
    tray_.setIcon(trouble_.isEmpty() ? application_icon() : icon_with_dot({240, 170, 30}));
}

}  // namespace earful::desktop
