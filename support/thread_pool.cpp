#include "support/thread_pool.h"

#include <chrono>
#include <utility>

namespace earful {
namespace {

/// Longer than the serial work between two loops of a decoder step.
constexpr auto spin_time = std::chrono::microseconds(200);

/// Returns whether `ready` came true in time. Yields, so that a shared core is not starved.
template <class Ready>
bool spin_until(Ready ready) {
    const auto deadline = std::chrono::steady_clock::now() + spin_time;
    do {
        for (int i = 0; i < 2000; ++i) {
            if (ready()) return true;
        }
        std::this_thread::yield();
    } while (std::chrono::steady_clock::now() < deadline);
    return false;
}

}  // namespace

ThreadPool::ThreadPool(std::size_t threads) {
    try {
        while (size() < threads) workers_.emplace_back([this] { work(); });
    } catch (const std::system_error&) {
        return;  // The system has no more threads to give; results do not depend on their number.
    }
}

ThreadPool::~ThreadPool() {
    stopping_ = true;
    ++loop_number_;
    loop_number_.notify_all();
    for (auto& worker : workers_) worker.join();
}

void ThreadPool::run(std::size_t count, const void* task, Invoker invoke) {
    if (count < 2 || workers_.empty() || busy_.exchange(true, std::memory_order_acquire)) {
        for (std::size_t index = 0; index < count; ++index) invoke(task, index);
        return;
    }
    task_ = task;
    invoke_ = invoke;
    count_ = count;
    stage_ = current_stage();
    unfinished_.store(static_cast<std::uint32_t>(count), std::memory_order_relaxed);
    unclaimed_.store(static_cast<std::ptrdiff_t>(count), std::memory_order_release);
    ++loop_number_;
    loop_number_.notify_all();

    take_tasks();
    wait_for_tasks();

    const auto failure = std::exchange(failure_, nullptr);
    failed_.store(false, std::memory_order_relaxed);
    busy_.store(false, std::memory_order_release);
    if (failure) std::rethrow_exception(failure);
}

// A worker may have lost its core to another thread. Sleeping lets it have this one.
void ThreadPool::wait_for_tasks() {
    const StageScope stage(Stage::waiting);
    std::uint32_t left = 0;
    while (!spin_until([&] { return (left = unfinished_.load(std::memory_order_acquire)) == 0; }))
        unfinished_.wait(left);
}

void ThreadPool::take_tasks() {
    // A positive ticket proves that its loop is still running, so `task_` may be read.
    for (;;) {
        const auto ticket = unclaimed_.fetch_sub(1, std::memory_order_acquire);
        if (ticket <= 0) return;
        try {
            if (!failed_.load(std::memory_order_relaxed)) {
                const StageScope stage(stage_);
                invoke_(task_, count_ - static_cast<std::size_t>(ticket));
            }
        } catch (...) {
            if (!failed_.exchange(true)) failure_ = std::current_exception();
        }
        if (unfinished_.fetch_sub(1) == 1) unfinished_.notify_one();
    }
}

void ThreadPool::work() {
    const StageScope stage(Stage::waiting);
    std::uint32_t seen = 0;
    while (!stopping_) {
        if (!spin_until([&] { return loop_number_.load() != seen; })) loop_number_.wait(seen);
        seen = loop_number_.load();
        take_tasks();
    }
}

}  // namespace earful
