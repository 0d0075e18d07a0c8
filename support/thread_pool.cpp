#include "support/thread_pool.h"

#include <chrono>
#include <utility>

#include "support/platform/waiting.h"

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

/// The pool whose task the calling thread is running, if any.
const ThreadPool*& enclosing_pool() {
    thread_local const ThreadPool* pool = nullptr;
    return pool;
}

}  // namespace

ThreadPool::ThreadPool(std::size_t threads) {
    try {
        while (size() < threads)
            workers_.emplace_back([this, is_spare = workers_.empty()] { work(is_spare); });
    } catch (const std::system_error&) {
        return;  // The system has no more threads to give; results do not depend on their number.
    }
}

ThreadPool::~ThreadPool() {
    stopping_ = true;
    share(false);
    ++loop_number_;
    wake_all(loop_number_);
    for (auto& worker : workers_) worker.join();
}

void ThreadPool::share(bool is_shared) {
    if (is_shared_.exchange(is_shared) != is_shared) wake_all(is_shared_);
}

std::size_t ThreadPool::available() const {
    if (enclosing_pool() == this) return 1;
    return is_shared_.load(std::memory_order_relaxed) ? (size() + 1) / 2 : size();
}

ThreadPool::Loop* ThreadPool::claim_loop() {
    if (available() == 1) return nullptr;
    for (Loop& loop : loops_) {
        if (!loop.busy.exchange(true, std::memory_order_acquire)) return &loop;
    }
    return nullptr;
}

void ThreadPool::run(std::size_t count, const void* task, Invoker invoke) {
    Loop* loop = count < 2 ? nullptr : claim_loop();
    if (loop == nullptr) {
        for (std::size_t index = 0; index < count; ++index) invoke(task, index);
        return;
    }
    loop->task = task;
    loop->invoke = invoke;
    loop->count = count;
    loop->stage = current_stage();
    loop->unfinished.store(static_cast<std::uint32_t>(count), std::memory_order_relaxed);
    loop->unclaimed.store(static_cast<std::ptrdiff_t>(count), std::memory_order_release);
    ++loop_number_;
    wake_all(loop_number_);

    const ThreadPool* outer = std::exchange(enclosing_pool(), this);
    loop->take_tasks();
    enclosing_pool() = outer;
    loop->wait_for_tasks();

    const auto failure = std::exchange(loop->failure, nullptr);
    loop->failed.store(false, std::memory_order_relaxed);
    loop->busy.store(false, std::memory_order_release);
    if (failure) std::rethrow_exception(failure);
}

// A worker may have lost its core to another thread. Sleeping lets it have this one.
void ThreadPool::Loop::wait_for_tasks() {
    const StageScope scope(Stage::waiting);
    std::uint32_t left = 0;
    while (!spin_until([&] { return (left = unfinished.load(std::memory_order_acquire)) == 0; }))
        wait_while(unfinished, left);
}

void ThreadPool::Loop::take_tasks() {
    // A positive ticket proves that its loop is still running, so `task` may be read.
    for (;;) {
        const auto ticket = unclaimed.fetch_sub(1, std::memory_order_acquire);
        if (ticket <= 0) return;
        try {
            if (!failed.load(std::memory_order_relaxed)) {
                const StageScope scope(stage);
                invoke(task, count - static_cast<std::size_t>(ticket));
            }
        } catch (...) {
            if (!failed.exchange(true)) failure = std::current_exception();
        }
        if (unfinished.fetch_sub(1) == 1) wake_all(unfinished);
    }
}

// The spare worker leaves its core to a second caller.
void ThreadPool::work(bool is_spare) {
    const StageScope stage(Stage::waiting);
    enclosing_pool() = this;
    std::uint32_t seen = 0;
    while (!stopping_) {
        if (!spin_until([&] { return loop_number_.load() != seen; }))
            wait_while(loop_number_, seen);
        if (is_spare) wait_while(is_shared_, true);
        seen = loop_number_.load();
        for (Loop& loop : loops_) loop.take_tasks();
    }
}

}  // namespace earful
