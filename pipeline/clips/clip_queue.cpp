#include "pipeline/clips/clip_queue.h"

#include <algorithm>
#include <list>
#include <thread>
#include <utility>

#include "support/profile.h"

namespace earful {
namespace {

/// A cancellation may come from a signal handler, which can wake nobody.
constexpr auto cancellation_poll = std::chrono::milliseconds(50);

}  // namespace

/// Runs one batch at a time, and lets it empty before it turns to another model's clips.
class ClipQueue::Worker {
public:
    struct Entry {
        Client* client;
        Priority priority;
        ClipTask task;
        ClipTask::Opened opened{};
    };
    using Entries = std::list<Entry>;

    Worker(ClipQueue& queue, Use use) : queue_(queue), use_(use), thread_([this] { run(); }) {}

    Context& context() { return context_; }

    // With the lock held.

    void add(Entry entry) {
        ++entry.client->tasks_;
        ++tasks();
        queue_.share_pool();
        const bool is_follow_up = std::this_thread::get_id() == id_;
        (is_follow_up ? follow_ups_ : waiting_).push_back(std::move(entry));
        queue_.changed_.notify_all();
    }

    std::ptrdiff_t count_waiting(const Client& client) const {
        return std::ranges::count(waiting_, &client, &Entry::client);
    }

    /// The live worker takes no help, for a helper would give way to it.
    bool is_behind() const {
        return use_ == Use::files &&
               std::ranges::any_of(waiting_, [](const Entry& one) { return one.task.is_heavy; });
    }

    void drop_stopped_waiting() { release(take_if(waiting_, is_stopped)); }

private:
    std::size_t& tasks() const {
        return use_ == Use::files ? queue_.file_tasks_ : queue_.live_tasks_;
    }

    static bool is_stopped(const Entry& entry) { return entry.client->stop_.requested(); }

    static Entries take_if(Entries& entries, const std::function<bool(const Entry&)>& is_wanted) {
        Entries taken;
        for (auto next = entries.begin(); next != entries.end();) {
            if (const auto entry = next++; is_wanted(*entry))
                taken.splice(taken.end(), entries, entry);
        }
        return taken;
    }

    /// A client may go as soon as it has no tasks, so their clips are destroyed first.
    void release(Entries entries) {
        for (Entry& entry : entries) {
            entry.opened = {};
            entry.task = {};
            --entry.client->tasks_;
            --tasks();
        }
        queue_.share_pool();
        if (!entries.empty()) queue_.changed_.notify_all();
    }

    void run() {
        std::unique_lock lock(queue_.mutex_);
        id_ = std::this_thread::get_id();
        if (use_ == Use::files) context_.give_way_by([this] { give_way(); });
        for (Entries ended;;) {
            Entries stopped = take_if(running_, is_stopped);
            for (const Entry& entry : stopped) batch_->remove(*entry.opened.clip);
            if (running_.empty()) batch_.reset();
            waiting_.splice(waiting_.begin(), follow_ups_);
            ended.splice(ended.end(), stopped);
            release(std::exchange(ended, {}));
            drop_stopped_waiting();

            queue_.changed_.wait(
                lock, [&] { return queue_.is_closing_ || !waiting_.empty() || !running_.empty(); });
            if (queue_.is_closing_) return;
            Entries next;
            const auto first = std::ranges::max_element(waiting_, {}, &Entry::priority);
            if (first != waiting_.end() && has_room_for(*first->client)) {
                next.splice(next.end(), waiting_, first);
                queue_.changed_.notify_all();
            }
            lock.unlock();
            ended = next.empty() ? step() : start(std::move(next));
            lock.lock();
        }
    }

    bool has_room_for(const Client& client) const {
        if (running_.empty()) return true;
        const std::size_t capacity =
            client.batch_size_ > 0 ? client.batch_size_ : batch_->capacity();
        return &client.model() == &running_.front().client->model() && running_.size() < capacity;
    }

    // Without the lock. The first two return the entries that have ended.

    Entries start(Entries one) {
        Entry& entry = one.front();
        work_for(*entry.client, [&] {
            entry.opened = entry.task.open(context_);
            const auto& [clip, request] = entry.opened;
            if (!clip) return;
            if (!batch_) batch_ = entry.client->model().open_batch();
            if (!batch_) return finish(entry, clip->decode(request, context_));
            batch_->add(*clip, request, context_);
            running_.splice(running_.end(), one);
        });
        return one;
    }

    Entries step() {
        std::vector<DecodeBatch::Finished> finished;
        try {
            context_.serve(Cancellation::never(), Observer::nobody());  // It works for several.
            context_.checkpoint();
            finished = batch_->step(context_);
        } catch (...) {
            for (const Entry& entry : running_) note_failure(*entry.client);
            return std::exchange(running_, {});
        }
        Entries ended;
        for (DecodeBatch::Finished& one : finished) {
            ended.splice(ended.end(), take_if(running_, [&](const Entry& entry) {
                             return entry.opened.clip.get() == one.clip;
                         }));
            work_for(*ended.back().client,
                     [&] { finish(ended.back(), std::move(one.recognition)); });
        }
        return ended;
    }

    void finish(const Entry& entry, Recognition recognition) {
        const auto& [clip, request] = entry.opened;
        if (const auto& revise = entry.client->recogniser_.revise)
            revise(*clip, request, recognition, context_);
        if (entry.task.finish) entry.task.finish(*clip, std::move(recognition), context_);
    }

    void work_for(Client& client, const std::function<void()>& work) try {
        const StageScope stage(Stage::other);
        context_.serve(client.stop_, client.observer_);
        context_.checkpoint();
        work();
    } catch (...) {
        note_failure(client);
    }

    void note_failure(Client& client) {
        const std::scoped_lock lock(queue_.mutex_);
        if (!client.failure_) client.failure_ = std::current_exception();
        client.stop_.request();
    }

    /// A job that has stopped can leave the batch only between two steps, so those go on.
    void give_way() {
        queue_.give_way([this] {
            return context_.cancellation().requested() || std::ranges::any_of(running_, is_stopped);
        });
    }

    ClipQueue& queue_;
    Use use_;
    // Guarded by the queue's mutex.
    std::thread::id id_;
    Entries waiting_;
    Entries follow_ups_;
    // Only for the thread.
    Context context_;
    Entries running_;
    std::unique_ptr<DecodeBatch> batch_;

    std::jthread thread_;
};

ClipQueue::ClipQueue(ThreadPool& pool) : pool_(pool) {}

ClipQueue::~ClipQueue() {
    const std::scoped_lock lock(mutex_);
    is_closing_ = true;
    changed_.notify_all();
}

ClipQueue::Worker& ClipQueue::worker_for(Use use) {
    const std::scoped_lock lock(mutex_);
    std::unique_ptr<Worker>& worker = use == Use::files ? file_worker_ : live_worker_;
    if (!worker) worker = std::make_unique<Worker>(*this, use);
    return *worker;
}

void ClipQueue::share_pool() {
    pool_.share(helpers_ + (file_tasks_ > 0 ? 1 : 0) > 1 && live_tasks_ == 0);
}

void ClipQueue::give_way(const std::function<bool()>& must_go_on) {
    std::unique_lock lock(mutex_);
    while (live_tasks_ > 0 && !must_go_on()) changed_.wait_for(lock, cancellation_poll);
}

ClipQueue::Client::Client(ClipQueue& queue, Use use, const Recogniser& recogniser,
                          Observer& observer, const Cancellation& cancellation,
                          std::size_t batch_size)
    : queue_(queue),
      worker_(queue.worker_for(use)),
      recogniser_(recogniser),
      observer_(observer),
      stop_(&cancellation),
      batch_size_(batch_size) {}

Context& ClipQueue::Client::context() const {
    return worker_.context();
}

void ClipQueue::Client::add(Priority priority, ClipTask task) {
    const std::scoped_lock lock(queue_.mutex_);
    worker_.add({this, priority, std::move(task)});
}

void ClipQueue::Client::work_beside(const std::function<void(Context&)>& work) {
    std::unique_lock lock(queue_.mutex_);
    work_beside(lock, work);
}

std::unique_ptr<ClipStream> ClipQueue::Client::encode_beside(std::span<const float> audio) {
    std::unique_lock lock(queue_.mutex_);
    std::unique_ptr<ClipStream> clip;
    if (queue_.helpers_ == 0 && queue_.pool_.size() > 1 && worker_.is_behind())
        work_beside(lock,
                    [&](Context& context) { clip = model().open_encoded_clip(audio, context); });
    return clip;
}

void ClipQueue::Client::work_beside(std::unique_lock<std::mutex>& lock,
                                    const std::function<void(Context&)>& work) {
    std::unique_ptr<Context> context = std::move(queue_.spare_context_);
    if (!context) context = std::make_unique<Context>();
    context->serve(stop_, observer_);
    context->give_way_by([this] { queue_.give_way([this] { return stop_.requested(); }); });
    ++queue_.helpers_;
    queue_.share_pool();
    lock.unlock();
    std::exception_ptr failure;
    try {
        work(*context);
    } catch (...) {
        failure = std::current_exception();
    }
    lock.lock();
    --queue_.helpers_;
    queue_.share_pool();
    queue_.spare_context_ = std::move(context);
    // If the worker has failed, that is why this was cancelled.
    if (failure) std::rethrow_exception(failure_ ? failure_ : failure);
}

void ClipQueue::Client::wait_for_room(std::ptrdiff_t places) {
    wait_until([&] { return worker_.count_waiting(*this) < places; });
}

void ClipQueue::Client::wait_for_all() {
    wait_until([this] { return tasks_ == 0; });
}

void ClipQueue::Client::wait_until(const std::function<bool()>& is_ready) {
    std::unique_lock lock(queue_.mutex_);
    while (!is_ready() && !stop_.requested()) queue_.changed_.wait_for(lock, cancellation_poll);
    if (!stop_.requested()) return;
    lock.unlock();
    withdraw();
    if (failure_) std::rethrow_exception(failure_);
    throw Cancelled();
}

void ClipQueue::Client::withdraw() {
    std::unique_lock lock(queue_.mutex_);
    stop_.request();
    worker_.drop_stopped_waiting();
    queue_.changed_.wait(lock, [this] { return tasks_ == 0; });
}

}  // namespace earful
