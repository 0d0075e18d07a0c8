#pragma once

#include <QThreadPool>
#include <QTimer>

#include "app/desktop/dictation/portal.h"
#include "app/desktop/stored_file.h"
#include "app/desktop/work.h"
#include "app/screen/keyboard.h"

namespace earful::desktop {

/// Types text, away from the window's thread, in whichever way this desktop allows.
/// Destroying it cancels that.
class Typist : public QObject {
public:
    /// Where that way is the portal, the user may now be asked for leave.
    Typist();
    ~Typist() override;

    /// One text at a time. `then` comes through the event loop, with what was not typed.
    void type(const QString& text,
              std::function<void(const Work::Outcome&, const QString& rest)> then);
    void cancel() { cancellation_->request(); }

private:
    void open();
    void ask_portal();
    void tidy();

    std::shared_ptr<screen::Keyboard> keyboard_;  ///< Null while there is none.
    QString lack_;                                ///< Why that is.
    std::unique_ptr<PortalSession> portal_;
    bool is_asking_ = false;
    StoredFile leave_;  ///< Has the token with which the portal does not ask again.
    std::shared_ptr<Cancellation> cancellation_ = std::make_shared<Cancellation>();
    QTimer quiet_;
    QThreadPool worker_;
};

}  // namespace earful::desktop
