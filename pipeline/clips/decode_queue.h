#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>

#include "models/speech_model.h"

namespace earful {

/// Keeps a recogniser's batch full, with clips from any number of recordings.
class DecodeQueue {
public:
    struct Task {
        /// Called once there is room, so that a clip which waits holds no encoder states.
        std::function<std::pair<std::shared_ptr<ClipStream>, DecodeRequest>()> open;
        /// May add tasks.
        std::function<void(ClipStream&, Recognition)> finish;
    };

    /// A `capacity` of zero is the recogniser's own choice.
    DecodeQueue(SpeechModel& recogniser, std::size_t capacity, const Cancellation& cancellation);

    void add(Task task) { waiting_.push_back(std::move(task)); }
    bool empty() const { return waiting_.empty() && running_.empty(); }
    bool full() const { return waiting_.size() + running_.size() >= capacity_; }
    /// Opens and encodes the tasks that there is room for.
    void admit();
    /// Decodes until a task has finished, unless there is none.
    void advance();

private:
    struct Running {
        std::shared_ptr<ClipStream> clip;
        Task task;
    };

    const Cancellation& cancellation_;
    std::deque<Task> waiting_;
    std::map<const ClipStream*, Running> running_;
    std::unique_ptr<DecodeBatch> batch_;
    std::size_t capacity_;
};

}  // namespace earful
