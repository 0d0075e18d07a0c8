#include "app/desktop/dictation/talk_key.h"

#include <QDBusArgument>
#include <QDBusMetaType>

#include "app/desktop/strings.h"

namespace earful::desktop {

bool is_on_wayland() {
    return !qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY");
}

TalkKey::TalkKey(const QString& name) {
    const auto chord = screen::Chord::named(name.toStdString());
    if (is_on_wayland()) {
        ask_portal(chord);
        return;
    }
    grab_ = std::make_unique<screen::X11Key>(chord);
    notifier_ = std::make_unique<QSocketNotifier>(grab_->descriptor(), QSocketNotifier::Read);
    connect(notifier_.get(), &QSocketNotifier::activated, this, [this] {
        for (const bool is_down : grab_->news()) move(is_down);
    });
}

void TalkKey::ask_portal(screen::Chord chord) {
    using Shortcut = std::pair<QString, QVariantMap>;
    qDBusRegisterMetaType<Shortcut>();
    qDBusRegisterMetaType<QList<Shortcut>>();
    portal_ = std::make_unique<PortalSession>("GlobalShortcuts");
    for (const char* signal : {"Activated", "Deactivated"})
        portal_->listen(signal, this, SLOT(hear_portal(QDBusMessage)));
    portal_->create([this, chord](const PortalSession::Results& created) {
        if (!created) return Q_EMIT refused();
        const QList<Shortcut> wanted{
            {"dictate",
             {{"description", "Hold to dictate"}, {"preferred_trigger", to_qt(chord.trigger())}}}};
        portal_->request("BindShortcuts", {QVariant::fromValue(wanted), QString("")}, {},
                         [this](const PortalSession::Results& bound) {
                             if (!bound) Q_EMIT refused();
                         });
    });
}

void TalkKey::hear_portal(const QDBusMessage& signal) {
    if (portal_->is_named_in(signal)) move(signal.member() == "Activated");
}

void TalkKey::move(bool is_down) {
    if (std::exchange(is_down_, is_down) != is_down) Q_EMIT moved(is_down);
}

}  // namespace earful::desktop
