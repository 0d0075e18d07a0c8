#pragma once

#include <atomic>
#include <exception>

// Stopping long work from another thread.
namespace earful {

/// Thrown out of work that was asked to stop.
class Cancelled : public std::exception {
public:
    const char* what() const noexcept override { return "cancelled"; }
};

/// Asks long work to stop. `request` may be called from any thread or a signal handler.
class Cancellation {
public:
    Cancellation() = default;
    /// Also counts as requested when `parent`, which must outlive its use, is.
    explicit Cancellation(const Cancellation* parent) : parent_(parent) {}

    void request() noexcept { requested_.store(true, std::memory_order_relaxed); }
    bool requested() const noexcept {
        return requested_.load(std::memory_order_relaxed) ||
               (parent_ != nullptr && parent_->requested());
    }
    void throw_if_requested() const {
        if (requested()) throw Cancelled();
    }

    /// For callers with no way to cancel.
    static const Cancellation& never() {
        static const Cancellation instance;
        return instance;
    }

private:
    std::atomic<bool> requested_{false};
    const Cancellation* parent_ = nullptr;
};

}  // namespace earful
