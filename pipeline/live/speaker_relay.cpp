#include "pipeline/live/speaker_relay.h"

namespace earful {

SpeakerRelay::SpeakerRelay(std::unique_ptr<const SpeakerPlan> plan,
                           std::vector<std::string> sources, std::function<void(LiveEvent)> pass_on)
    : plan_(std::move(plan)),
      speakers_(*plan_, std::move(sources)),
      pass_on_(std::move(pass_on)),
      thread_([this] { run(); }) {}

void SpeakerRelay::hear(std::size_t source, std::span<const float> samples) {
    push(Sound{source, {samples.begin(), samples.end()}});
}

void SpeakerRelay::miss(std::size_t source, Samples length) {
    push(Sound{source, {}, length});
}

void SpeakerRelay::add(LiveEvent event) {
    push(std::move(event));
}

Samples SpeakerRelay::backlog() const {
    const std::scoped_lock lock(mutex_);
    return backlog_;
}

void SpeakerRelay::close() {
    {
        const std::scoped_lock lock(mutex_);
        is_closing_ = true;
    }
    changed_.notify_one();
    if (thread_.joinable()) thread_.join();
}

void SpeakerRelay::settle(Transcript& transcript) {
    if (failure_) std::rethrow_exception(failure_);
    speakers_.settle(transcript, Context());
}

void SpeakerRelay::push(Item item) {
    const std::scoped_lock lock(mutex_);
    if (const auto* sound = std::get_if<Sound>(&item)) backlog_ += std::ssize(sound->samples);
    items_.push_back(std::move(item));
    changed_.notify_one();
}

void SpeakerRelay::run() {
    for (;;) {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [this] { return is_closing_ || !items_.empty(); });
        if (items_.empty()) return;
        Item item = std::move(items_.front());
        items_.pop_front();
        if (const auto* sound = std::get_if<Sound>(&item)) backlog_ -= std::ssize(sound->samples);
        lock.unlock();
        std::visit([this](auto& content) { this->take(std::move(content)); }, item);
    }
}

void SpeakerRelay::take(const Sound& sound) {
    attempt([&] {
        speakers_.hear(sound.source, sound.samples, Context());
        for (Samples left = sound.silence; left > 0; left -= speakers::window_length) {
            const std::vector<float> zeros(
                static_cast<std::size_t>(std::min(left, speakers::window_length)));
            speakers_.hear(sound.source, zeros, Context());
        }
    });
}

void SpeakerRelay::take(LiveEvent event) {
    std::vector<CommitEvent> parts;
    if (const auto* commit = std::get_if<CommitEvent>(&event))
        attempt([&] { parts = speakers_.label(*commit, Context()); });
    if (parts.empty()) return pass_on_(std::move(event));
    for (CommitEvent& part : parts) pass_on_(std::move(part));
}

void SpeakerRelay::attempt(const std::function<void()>& step) try {
    if (!failure_) step();
} catch (...) {
    failure_ = std::current_exception();
}

}  // namespace earful
