#pragma once

#include <array>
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

    /// Says whether two threads are starting loops, and not one. Both then count towards `size`.
    void share(bool is_shared);

    /// About how many threads a loop started now would get: one from within a loop.
    std::size_t available() const;

    /// Calls `task(index)` for every index below `count` and rethrows the first exception.
    /// A loop started by a task, or beside two others, runs on its caller alone.
    template <class Task>
    void for_each(std::size_t count, const Task& task) {
        run(count, &task, [](const void* erased, std::size_t index) {
            (*static_cast<const Task*>(erased))(index);
        });
    }

private:
    using Invoker = void (*)(const void* task, std::size_t index);

    struct Loop {
        void take_tasks();
        void wait_for_tasks();

        // Written by the caller before it publishes `unclaimed`.
        const void* task = nullptr;
        Invoker invoke = nullptr;
        std::size_t count = 0;
        Stage stage = Stage::other;
        std::exception_ptr failure;  ///< Written by whoever sets `failed`.
        std::atomic<bool> busy{false};
        std::atomic<bool> failed{false};
        alignas(64) std::atomic<std::ptrdiff_t> unclaimed{0};
        alignas(64) std::atomic<std::uint32_t> unfinished{0};
    };

    void run(std::size_t count, const void* task, Invoker invoke);
    /// Null if the caller must work alone.
    Loop* claim_loop();
    void work(bool is_spare);

    std::array<Loop, 2> loops_;
    alignas(64) std::atomic<std::uint32_t> loop_number_{0};
    std::atomic<bool> is_shared_{false};
    std::atomic<bool> stopping_{false};
    std::vector<std::thread> workers_;
};

}  // namespace earful
