#pragma once

#include <QObject>
#include <atomic>

#include "app/desktop/work.h"
#include "pipeline/live/session.h"

namespace earful::desktop {

struct Preferences;

std::filesystem::path recordings_folder(const Preferences& preferences);

/// A live session that is saved as it goes. Destroying this stops it, and it still finishes what
/// was said; the recording is then offered at the next start.
class LiveRun : public QObject {
    Q_OBJECT
public:
    void start(const Preferences& preferences);
    bool is_running() const { return work_.is_running(); }
    void set_paused(bool paused) { *is_paused_ = paused; }
    void stop() { work_.stop(); }

Q_SIGNALS:
    void heard(const earful::LiveEvent& event);
    void progressed(const earful::LiveStatus& status);
    /// Either may be empty.
    void ended(const std::filesystem::path& transcript, const QString& error);

private:
    std::shared_ptr<std::atomic<bool>> is_paused_ = std::make_shared<std::atomic<bool>>();
    std::string saved_prefix_;
    Work work_;
};

}  // namespace earful::desktop
