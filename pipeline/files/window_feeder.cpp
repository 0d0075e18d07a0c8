#include "pipeline/files/window_feeder.h"

namespace earful {
namespace {

constexpr std::size_t most_items = 4;
/// With this much audio waiting, the reader waits until some is taken.
constexpr Samples enough_audio = milliseconds(20'000);
constexpr auto patience = std::chrono::milliseconds(200);
/// Without a window for this long, progress is reported by itself.
constexpr Samples longest_quiet = milliseconds(120'000);

bool is_full(const std::deque<WindowFeeder::Item>& items) {
    Samples audio = 0;
    for (const auto& item : items) {
        if (const auto* lane = std::get_if<LaneWindow>(&item)) audio += lane->window.length();
    }
    return items.size() >= most_items || audio >= enough_audio;
}

}  // namespace

WindowFeeder::WindowFeeder(const DetectorModel& detector, const WindowLimits& limits,
                           Cancellation& stop)
    : detector_(detector), limits_(limits), stop_(stop), thread_([this] { run(); }) {}

WindowFeeder::~WindowFeeder() {
    stop_.request();
    {
        const std::scoped_lock lock(mutex_);
        closing_ = true;
    }
    changed_.notify_all();
    thread_.join();
}

void WindowFeeder::add(std::unique_ptr<AudioReader> audio) {
    const std::scoped_lock lock(mutex_);
    recordings_.push_back(std::move(audio));
    changed_.notify_all();
}

std::optional<WindowFeeder::Item> WindowFeeder::take() {
    std::unique_lock lock(mutex_);
    if (!changed_.wait_for(lock, patience, [&] { return !items_.empty(); })) return std::nullopt;
    Item item = std::move(items_.front());
    items_.pop_front();
    changed_.notify_all();
    return item;
}

void WindowFeeder::run() {
    for (;;) {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [&] { return closing_ || !recordings_.empty(); });
        if (closing_) return;
        const auto audio = std::move(recordings_.front());
        recordings_.pop_front();
        lock.unlock();
        post(read(*audio));
    }
}

WindowFeeder::End WindowFeeder::read(AudioReader& audio) try {
    Samples reported = 0;
    const auto on_window = [&](LaneWindow window) {
        reported = audio.position();
        post(std::move(window));
    };
    for_each_window(audio, detector_, limits_, on_window, [&] {
        if (audio.position() - reported < longest_quiet) return;
        reported = audio.position();
        post(Progress{reported});
    });
    return {audio.position(), audio.damage(), nullptr};
} catch (...) {
    return {0, {}, std::current_exception()};
}

void WindowFeeder::post(Item item) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return closing_ || !is_full(items_); });
    items_.push_back(std::move(item));
    changed_.notify_all();
}

}  // namespace earful
