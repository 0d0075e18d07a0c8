#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>

#include "models/hub/catalogue.h"
#include "models/speech_model.h"
#include "support/thread_pool.h"

// The one queue through which every job and stream has its clips decoded.
//
// Files and live speech have a worker thread each. While the live one has work, the other waits
// between two layers of its model, so live speech never waits for a whole window of a file. While
// the files' worker is behind, one job's own thread may encode beside it.
namespace earful {

enum class Priority : std::uint8_t { file, live_draft, live_final };

/// What turns one job's clips into text.
struct Recogniser {
    std::shared_ptr<const SpeechModel> model;
    /// If set, it goes over each of the model's results.
    std::function<void(const ClipStream&, const DecodeRequest&, Recognition&, Context&)> revise{};
};

/// Both functions run on a worker. Tasks that they add go before all others of their priority.
struct ClipTask {
    struct Opened {
        std::shared_ptr<ClipStream> clip;  ///< If it is null, the task is over.
        DecodeRequest request;
    };

    /// Called once the batch has room, so that a clip which waits holds no encoder states.
    std::function<Opened(Context&)> open;
    std::function<void(ClipStream&, Recognition, Context&)> finish{};
    bool is_heavy = false;  ///< It, or a task that it adds, has a whole window to encode.
};

/// For any thread. Clips of one model share a batch, whoever added them.
class ClipQueue {
    class Worker;

public:
    /// One job's or stream's place in the queue. It must not outlive the queue.
    class Client {
    public:
        /// The references must outlive this object. `observer` is called on the worker. A
        /// `batch_size` of zero is the model's own choice.
        Client(ClipQueue& queue, Use use, const Recogniser& recogniser, Observer& observer,
               const Cancellation& cancellation, std::size_t batch_size = 0);
        ~Client() { withdraw(); }

        const SpeechModel& model() const { return *recogniser_.model; }
        /// The worker's. Only a task may use it.
        Context& context() const;

        void add(Priority priority, ClipTask task);
        /// Calls `work` on this thread, which then counts as one of the pool's, and gives way to
        /// live speech. If a task has failed, that is thrown.
        void work_beside(const std::function<void(Context&)>& work);
        /// Encodes a clip in that way, if the worker has a heavy task waiting and no other thread
        /// is working beside it. Null otherwise, or if the model declines.
        std::unique_ptr<ClipStream> encode_beside(std::span<const float> audio);
        // If a task has failed or the work is cancelled, these two withdraw, and throw.
        /// Until fewer than so many of its tasks are waiting.
        void wait_for_room(std::ptrdiff_t places);
        void wait_for_all();
        /// Drops the tasks that are left, and waits until the worker has let go of them.
        void withdraw();

    private:
        friend Worker;

        void wait_until(const std::function<bool()>& is_ready);
        void work_beside(std::unique_lock<std::mutex>& lock,
                         const std::function<void(Context&)>& work);

        ClipQueue& queue_;
        Worker& worker_;
        const Recogniser& recogniser_;
        Observer& observer_;
        Cancellation stop_;
        std::size_t batch_size_;
        // Guarded by the queue's mutex.
        std::size_t tasks_ = 0;
        std::exception_ptr failure_;
    };

    /// `pool` is the one that the models run on, and must outlive this object.
    explicit ClipQueue(ThreadPool& pool);
    ~ClipQueue();

private:
    /// Starts it, the first time.
    Worker& worker_for(Use use);

    /// With the lock held, after a change to the counts below.
    void share_pool();
    void give_way(const std::function<bool()>& must_go_on);

    ThreadPool& pool_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::size_t live_tasks_ = 0;
    std::size_t file_tasks_ = 0;
    std::size_t helpers_ = 0;  ///< Threads that work beside the files' worker.
    /// Kept for its scratch memory. Null while one of those has it.
    std::unique_ptr<Context> spare_context_;
    bool is_closing_ = false;
    std::unique_ptr<Worker> file_worker_;
    std::unique_ptr<Worker> live_worker_;
};

}  // namespace earful
