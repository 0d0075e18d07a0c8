#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <span>
#include <vector>

namespace earful {

/// A ring of samples from one writer thread to one reader thread. Neither side locks or waits, and
/// the writer allocates nothing, so it may be an audio callback.
class SampleQueue {
public:
    explicit SampleQueue(std::size_t capacity) : ring_(capacity) {}

    /// Writer only. Takes all of `samples`, or else none and counts an overrun.
    void push(std::span<const float> samples) noexcept {
        const std::size_t written = written_.load(std::memory_order_relaxed);
        if (samples.size() > ring_.size() - (written - read_.load(std::memory_order_acquire))) {
            return count_overrun();
        }
        const std::size_t at = written % ring_.size();
        const std::size_t before_wrap = std::min(samples.size(), ring_.size() - at);
        std::copy_n(samples.data(), before_wrap, ring_.data() + at);
        std::copy_n(samples.data() + before_wrap, samples.size() - before_wrap, ring_.data());
        written_.store(written + samples.size(), std::memory_order_release);
    }

    void count_overrun() noexcept { overruns_.fetch_add(1, std::memory_order_relaxed); }

    /// Reader only. How many samples `pop` could give.
    std::size_t size() const {
        return written_.load(std::memory_order_acquire) - read_.load(std::memory_order_relaxed);
    }

    /// Reader only. Fills `samples`, which is no longer than `size`.
    void pop(std::span<float> samples) {
        const std::size_t read = read_.load(std::memory_order_relaxed);
        const std::size_t at = read % ring_.size();
        const std::size_t before_wrap = std::min(samples.size(), ring_.size() - at);
        std::copy_n(ring_.data() + at, before_wrap, samples.data());
        std::copy_n(ring_.data(), samples.size() - before_wrap, samples.data() + before_wrap);
        read_.store(read + samples.size(), std::memory_order_release);
    }

    /// Reader only. The overruns since the last call.
    std::size_t take_overruns() { return overruns_.exchange(0, std::memory_order_relaxed); }

private:
    std::vector<float> ring_;
    alignas(64) std::atomic<std::size_t> written_{0};
    alignas(64) std::atomic<std::size_t> read_{0};
    std::atomic<std::size_t> overruns_{0};
};

}  // namespace earful
