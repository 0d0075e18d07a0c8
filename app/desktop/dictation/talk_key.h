#pragma once

#include <QSocketNotifier>
#include <memory>

#include "app/desktop/dictation/portal.h"
#include "app/screen/x11_key.h"

namespace earful::desktop {

/// Whether the desktop is a Wayland compositor, whichever way Qt itself draws.
bool is_on_wayland();

/// A key that is heard whichever window has the focus: from X11, or from the desktop's portal.
class TalkKey : public QObject {
    Q_OBJECT
public:
    /// Throws Error.
    explicit TalkKey(const QString& name);

    bool is_down() const { return is_down_; }

Q_SIGNALS:
    /// Once for each press, and once for each release.
    void moved(bool is_down);
    /// The portal gives no such key.
    void refused();

private:
    void ask_portal(screen::Chord chord);
    Q_SLOT void hear_portal(const QDBusMessage& signal);
    void move(bool is_down);

    std::unique_ptr<screen::X11Key> grab_;
    std::unique_ptr<QSocketNotifier> notifier_;
    std::unique_ptr<PortalSession> portal_;
    bool is_down_ = false;
};

}  // namespace earful::desktop
