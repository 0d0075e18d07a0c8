#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <thread>
#include <vector>

#include "support/profile.h"

namespace earful {

/// Runs loops on a fixed set of threads, the caller's among them.
///
/// A decoder step is dozens of loops of a few microseconds each, so workers spin briefly before
/// they sleep. The caller never waits for a worker that has not taken a task.
class ThreadPool {
public:
    explicit ThreadPool(std::size_t threads);
    ThreadPool(const ThreadPool&) = delete;
    ThreadPool& operator=(const ThreadPool&) = delete;
    ~ThreadPool();

    std::size_t size() const { return workers_.size() + 1; }

    /// How many threads a loop started now would get: one while another loop is running.
    std::size_t available() const { return busy_.load(std::memory_order_relaxed) ? 1 : size(); }

    /// Calls `task(index)` for every index below `count` and rethrows the first exception.
    /// A loop started during another, by a task or by another thread, runs on its caller alone.
    template <class Task>
    void for_each(std::size_t count, const Task& task) {
        run(count, &task, [](const void* erased, std::size_t index) {
            (*static_cast<const Task*>(erased))(index);
        });
    }

private:
    using Invoker = void (*)(const void* task, std::size_t index);

    void run(std::size_t count, const void* task, Invoker invoke);
    void take_tasks();
    void wait_for_tasks();
    void work();

    // Written by the caller before it publishes `unclaimed_`.
    const void* task_ = nullptr;
    Invoker invoke_ = nullptr;
    std::size_t count_ = 0;
    Stage stage_ = Stage::other;

    alignas(64) std::atomic<std::ptrdiff_t> unclaimed_{0};
    alignas(64) std::atomic<std::uint32_t> unfinished_{0};
    alignas(64) std::atomic<std::uint32_t> loop_number_{0};
    std::atomic<bool> busy_{false};
    std::atomic<bool> stopping_{false};
    std::atomic<bool> failed_{false};
    std::exception_ptr failure_;  ///< Written by whoever sets `failed_`.
    std::vector<std::thread> workers_;
};

}  // namespace earful
