#pragma once

#include <QDeadlineTimer>
#include <QString>
#include <functional>
#include <memory>

#include "support/cancellation.h"
#include "support/observer.h"

namespace earful::desktop {

/// Runs one job at a time away from the window's thread, which never waits for it. A job may
/// outlive this object, so it touches its owner only in what it posts.
class Work {
public:
    /// A job's way back to the window.
    class Link : public std::enable_shared_from_this<Link> {
    public:
        const Cancellation& cancellation() const { return cancellation_; }
        /// Runs `action` on the window's thread, in order, unless the job has been dropped by then.
        void post(std::function<void()> action);

    private:
        friend Work;
        Cancellation cancellation_;
        bool is_dropped_ = false;  ///< Only the window's thread uses it.
    };

    struct Outcome {
        bool was_cancelled = false;
        QString error;
    };
    using Job = std::function<void(Link&)>;
    using Ending = std::function<void(const Outcome&)>;

    Work() = default;
    Work(const Work&) = delete;
    Work& operator=(const Work&) = delete;
    ~Work() { drop(); }

    /// Drops any earlier job. `ending` is posted last.
    void start(Job job, Ending ending);
    bool is_running() const { return link_ != nullptr; }
    /// Asks the job to stop, and still hears from it.
    void stop();
    /// Asks the job to stop, and hears no more.
    void drop();

    /// Lets go of something that is slow to destroy.
    static void dispose_of(std::shared_ptr<void> thing);
    /// Call it before the application object goes.
    static void wait_for_all();

private:
    std::shared_ptr<Link> link_;
};

/// Runs `action` here and now, and words what it throws for the window.
Work::Outcome outcome_of(const std::function<void()>& action);

/// Gathers warnings as sentences for the window, each once. For one thread at a time.
class Warnings final : public Observer {
public:
    void warning(std::string_view message) override;
    void notice(std::string_view message) override;
    const QString& text() const { return text_; }
    /// What is worth knowing, but no cause for alarm.
    const QString& notices() const { return notices_; }

private:
    QString text_;
    QString notices_;
};

/// Thins a job's reports of progress to a few a second.
class Pace {
public:
    bool is_due() {
        if (!next_.hasExpired()) return false;
        next_.setRemainingTime(150);
        return true;
    }

private:
    QDeadlineTimer next_{0};
};

}  // namespace earful::desktop
