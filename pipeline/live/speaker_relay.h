#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

#include "pipeline/speakers/live_speakers.h"

namespace earful {

/// Passes a session's events on in order, with the person in each commit. It has a thread of its
/// own, so that neither capturing nor recognition waits for the networks. For any thread.
class SpeakerRelay {
public:
    /// `pass_on` is called on that thread.
    SpeakerRelay(std::unique_ptr<const SpeakerPlan> plan, std::vector<std::string> sources,
                 std::function<void(LiveEvent)> pass_on);
    ~SpeakerRelay() { close(); }

    void hear(std::size_t source, std::span<const float> samples);
    void miss(std::size_t source, Samples length);
    void add(LiveEvent event);
    /// The audio that it has not yet got to.
    Samples backlog() const;

    /// Returns once all that was added has been passed on. Nothing may be added after it.
    void close();
    /// As `LiveSpeakers::settle`, after `close`. If labelling has failed, that is thrown.
    void settle(Transcript& transcript);

private:
    struct Sound {
        std::size_t source = 0;
        std::vector<float> samples;
        Samples silence = 0;
    };
    using Item = std::variant<Sound, LiveEvent>;

    void push(Item item);
    void run();
    void take(const Sound& sound);
    void take(LiveEvent event);
    /// After a failure, events go on without labels, so that no words are lost.
    void attempt(const std::function<void()>& step);

    std::unique_ptr<const SpeakerPlan> plan_;
    LiveSpeakers speakers_;
    std::function<void(LiveEvent)> pass_on_;
    std::exception_ptr failure_;

    mutable std::mutex mutex_;  ///< Guards the next three.
    std::deque<Item> items_;
    Samples backlog_ = 0;
    bool is_closing_ = false;
    std::condition_variable changed_;
    std::jthread thread_;
};

}  // namespace earful
