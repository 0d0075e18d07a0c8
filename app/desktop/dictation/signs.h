#pragma once

#include <QMenu>
#include <QSystemTrayIcon>
#include <QTimer>

#include "app/desktop/dictation/indicator.h"

namespace earful::desktop {

class Dictation;

/// The tray's icon and the indicator, which follow a Dictation. That must outlive this object.
class Signs : public QObject {
public:
    explicit Signs(Dictation& dictation);

private:
    void make_tray();
    void show_trouble(const QString& message);
    void show_state();

    Dictation& dictation_;
    QMenu menu_;
    QAction* toggle_;
    QAction* copy_;
    std::unique_ptr<QSystemTrayIcon> tray_;
    QString shown_in_tray_;
    Indicator indicator_;
    QString trouble_;  ///< It stays in the tray until the next dictation.
    QTimer trouble_shown_;
    QTimer silence_shown_;
    bool was_listening_ = false;
};

}  // namespace earful::desktop
