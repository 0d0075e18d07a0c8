#include "app/desktop/work.h"

#include <QCoreApplication>
#include <QThreadPool>

#include "app/desktop/strings.h"

namespace earful::desktop {
namespace {

/// Jobs mostly wait for threads of their own, so none should queue behind another.
constexpr int most_jobs = 64;

QThreadPool& pool() {
    static QThreadPool instance;
    instance.setMaxThreadCount(most_jobs);
    return instance;
}

void add_once(std::string_view message, QString& text) {
    const QString sentence = sentence_of(message);
    if (!text.contains(sentence)) text += (text.isEmpty() ? "" : " ") + sentence;
}

}  // namespace

void Warnings::warning(std::string_view message) {
    add_once(message, text_);
}

void Warnings::notice(std::string_view message) {
    add_once(message, notices_);
}

Work::Outcome outcome_of(const std::function<void()>& action) {
    try {
        action();
        return {};
    } catch (const Cancelled&) {
        return {true, {}};
    } catch (const Error& error) {
        return {false, sentence_of(error)};
    } catch (const std::bad_alloc&) {
        return {false, "Out of memory; close other programs, or choose a smaller model."};
    } catch (const std::exception& error) {
        return {false, sentence_of(error.what())};
    }
}

void Work::Link::post(std::function<void()> action) {
    QMetaObject::invokeMethod(
        QCoreApplication::instance(),
        [link = shared_from_this(), action = std::move(action)] {
            if (!link->is_dropped_) action();
        },
        Qt::QueuedConnection);
}

void Work::start(Job job, Ending ending) {
    drop();
    link_ = std::make_shared<Link>();
    pool().start([this, link = link_, job = std::move(job), ending = std::move(ending)] {
        link->post([this, ending, outcome = outcome_of([&] { job(*link); })] {
            link_.reset();
            ending(outcome);
        });
    });
}

void Work::stop() {
    if (link_) link_->cancellation_.request();
}

void Work::drop() {
    stop();
    if (link_) link_->is_dropped_ = true;
    link_.reset();
}

void Work::dispose_of(std::shared_ptr<void> thing) {
    pool().start([holder = std::make_shared<std::shared_ptr<void>>(std::move(thing))] {
        *holder = nullptr;
    });
}

void Work::wait_for_all() {
    pool().waitForDone();
}

}  // namespace earful::desktop
