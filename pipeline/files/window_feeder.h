#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>
#include <variant>

#include "pipeline/files/window_stream.h"

namespace earful {

/// Decodes and gates recordings in turn on a thread of its own, a little ahead of its user.
class WindowFeeder {
public:
    /// All speech before `position` has been handed over, or soon will be.
    struct Progress {
        Samples position = 0;
    };
    /// A recording's last item.
    struct End {
        Samples duration = 0;
        std::vector<Interval> damage;
        std::exception_ptr failure;
    };
    using Item = std::variant<LaneWindow, Progress, End>;

    /// The readers must honour `stop`, which is requested when this object goes.
    WindowFeeder(const DetectorModel& detector, const WindowLimits& limits, Cancellation& stop);
    WindowFeeder(const WindowFeeder&) = delete;
    WindowFeeder& operator=(const WindowFeeder&) = delete;
    ~WindowFeeder();

    void add(std::unique_ptr<AudioReader> audio);
    /// Waits only a moment.
    std::optional<Item> take();

private:
    void run();
    End read(AudioReader& audio);
    void post(Item item);

    const DetectorModel& detector_;
    WindowLimits limits_;
    Cancellation& stop_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<std::unique_ptr<AudioReader>> recordings_;
    std::deque<Item> items_;
    bool closing_ = false;
    std::thread thread_;
};

}  // namespace earful
