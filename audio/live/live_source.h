#pragma once

#include <atomic>
#include <future>
#include <memory>
#include <string>
#include <thread>

#include "audio/live/device.h"
#include "audio/live/mailbox.h"
#include "support/cancellation.h"
#include "support/platform/audience.h"

// Sources of live audio, whether devices, pipes or other programs.
namespace earful {

/// What a source was when it opened.
struct SourceInfo {
    std::string device;
    DeviceKind kind = DeviceKind::microphone;
    int rate = 0;
    Audience audience{};
};

/// Where live audio comes from. Its constructor opens it.
class Producer {
public:
    virtual ~Producer() = default;

    virtual SourceInfo info() const = 0;
    /// Posts until the audio ends or `stop` is called.
    virtual void run(Mailbox& mailbox) = 0;
    // Any thread may call these two.
    virtual void stop() = 0;
    /// Whether this is a recording, which loses nothing by waiting for a slow reader.
    virtual bool can_wait() const { return false; }
};

/// Runs a producer on a thread of its own, so that a device that hangs holds up nothing else.
class LiveSource {
public:
    explicit LiveSource(std::unique_ptr<Producer> producer);
    LiveSource(const LiveSource&) = delete;
    LiveSource& operator=(const LiveSource&) = delete;
    ~LiveSource();

    const SourceInfo& info() const { return info_; }
    Mailbox& mailbox() { return *mailbox_; }
    bool can_wait() const { return producer_->can_wait(); }
    /// Closes the mailbox, after a moment for the producer's last audio.
    void stop();

private:
    SourceInfo info_;
    // Shared with the thread, which is abandoned if it does not stop.
    std::shared_ptr<Producer> producer_;
    std::shared_ptr<Mailbox> mailbox_ = std::make_shared<Mailbox>();
    std::future<void> finished_;
    std::thread thread_;
};

}  // namespace earful
