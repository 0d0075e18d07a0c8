#include "pipeline/clips/decode_queue.h"

namespace earful {

DecodeQueue::DecodeQueue(SpeechModel& recogniser, std::size_t capacity,
                         const Cancellation& cancellation)
    : cancellation_(cancellation),
      batch_(recogniser.open_batch()),
      capacity_(capacity > 0 ? capacity : batch_->capacity()) {}

void DecodeQueue::admit() {
    for (; !waiting_.empty() && running_.size() < capacity_; waiting_.pop_front()) {
        auto [clip, request] = waiting_.front().open();
        batch_->add(*clip, std::move(request), cancellation_);
        const ClipStream* key = clip.get();
        running_[key] = {std::move(clip), std::move(waiting_.front())};
    }
}

void DecodeQueue::advance() {
    admit();
    std::vector<DecodeBatch::Finished> finished;
    while (finished.empty() && !running_.empty()) {
        cancellation_.throw_if_requested();
        finished = batch_->step();
    }
    for (auto& [clip, recognition] : finished) {
        const Running done = std::move(running_.extract(clip).mapped());
        done.task.finish(*done.clip, std::move(recognition));
    }
}

}  // namespace earful
