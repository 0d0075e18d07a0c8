#include "audio/live/live_source.h"

namespace earful {
namespace {

constexpr auto time_to_stop = std::chrono::seconds(1);

}  // namespace

LiveSource::LiveSource(std::unique_ptr<Producer> producer)
    : info_(producer->info()), producer_(std::move(producer)) {
    std::packaged_task<void()> task([producer = producer_, mailbox = mailbox_] {
        try {
            producer->run(*mailbox);
            mailbox->close();
        } catch (const Cancelled&) {
            mailbox->close();
        } catch (...) {
            mailbox->close(std::current_exception());
        }
    });
    finished_ = task.get_future();
    thread_ = std::thread(std::move(task));
}

LiveSource::~LiveSource() {
    stop();
}

void LiveSource::stop() {
    if (!thread_.joinable()) return;
    producer_->stop();
    if (finished_.wait_for(time_to_stop) == std::future_status::ready) return thread_.join();
    mailbox_->close();
    thread_.detach();
}

}  // namespace earful
