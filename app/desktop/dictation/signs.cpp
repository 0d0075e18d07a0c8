#include "app/desktop/dictation/signs.h"

#include <QApplication>
#include <QClipboard>
#include <QDBusConnectionInterface>
#include <QDBusServiceWatcher>
#include <QProcess>

#include "app/desktop/dictation/dictation.h"
#include "app/desktop/look/icons.h"

namespace earful::desktop {
namespace {

constexpr int milliseconds_of_trouble = 8000;
constexpr int milliseconds_of_silence = 1500;
constexpr int milliseconds_for_panel_to_start = 500;
constexpr int milliseconds_for_panel_to_come = 5000;
constexpr const char* panel_service = "org.kde.StatusNotifierWatcher";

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
    for (QTimer* timer : {&trouble_shown_, &silence_shown_}) {
        timer->setSingleShot(true);
        connect(timer, &QTimer::timeout, this, &Signs::show_state);
    }
    connect(&dictation, &Dictation::heard_nothing, this,
            [this] { silence_shown_.start(milliseconds_of_silence); });
    connect(&dictation, &Dictation::changed, this, &Signs::show_state);
    connect(&dictation, &Dictation::troubled, this, &Signs::show_trouble);

    // Qt looks for a panel on the bus only once, and at login the panel may come after us. Without
    // one, X11 may have a tray of the older kind.
    const auto make_after = [this](int delay) {
        QTimer::singleShot(delay, this, &Signs::make_tray);
    };
    const QDBusConnection bus = QDBusConnection::sessionBus();
    connect(new QDBusServiceWatcher(panel_service, bus, QDBusServiceWatcher::WatchForRegistration,
                                    this),
            &QDBusServiceWatcher::serviceRegistered, this,
            [=] { make_after(milliseconds_for_panel_to_start); });
    if (bus.isConnected() && bus.interface()->isServiceRegistered(panel_service))
        make_after(milliseconds_for_panel_to_start);
    if (!is_on_wayland()) make_after(milliseconds_for_panel_to_come);
}

void Signs::make_tray() {
    if (tray_) return;
    tray_ = std::make_unique<QSystemTrayIcon>();
    tray_->setContextMenu(&menu_);
    connect(tray_.get(), &QSystemTrayIcon::activated, this,
            [this](QSystemTrayIcon::ActivationReason reason) {
                if (reason == QSystemTrayIcon::Trigger) toggle_->trigger();
            });
    show_state();
    tray_->show();
}

void Signs::show_trouble(const QString& message) {
    trouble_ = QString(message).replace('`', '"');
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
    const bool was_silent = silence_shown_.isActive() && state == Dictation::State::idle;
    const QString wording = was_silent ? "Nothing was heard" : wording_of(state, progress);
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
    if (!tray_ || std::exchange(shown_in_tray_, tip) == tip) return;
    toggle_->setText(is_listening ? "Stop and type" : "Start dictating");
    tray_->setToolTip("Earful: " + tip);
    if (is_listening) return tray_->setIcon(icon_with_dot({220, 40, 45}));
    tray_->setIcon(trouble_.isEmpty() ? application_icon() : icon_with_dot({240, 170, 30}));
}

}  // namespace earful::desktop
