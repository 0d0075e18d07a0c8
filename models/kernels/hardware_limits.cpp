#include "models/kernels/hardware_limits.h"

#include <atomic>
#include <new>
#include <vector>

#include "models/kernels/buffer.h"
#include "support/platform/clocks.h"

namespace earful {
namespace {

constinit std::atomic<std::size_t> sampled_products{0};
constinit std::atomic<std::int64_t> sampled_nanoseconds{0};

/// The best of several tries, in which each thread calls `work(its index)`. That returns how much
/// it did. Time is the threads' own, as in a profile, so that sharing a core does not count.
template <class Work>
double best_rate(ThreadPool& pool, const Work& work) {
    constexpr int tries = 9;
    double best = 0;
    std::vector<double> rates(pool.size());
    for (int i = 0; i < tries; ++i) {
        pool.for_each(pool.size(), [&](std::size_t index) {
            const std::int64_t start = nanoseconds_on(SystemClock::thread);
            const auto done = static_cast<double>(work(index));
            rates[index] =
                1e9 * done / static_cast<double>(nanoseconds_on(SystemClock::thread) - start + 1);
        });
        best = std::max(best, std::ranges::min(rates));
    }
    return best;
}

double product_rate(Compute& compute, Arithmetic kind) {
    constexpr std::size_t rounds = 200'000;
    return best_rate(compute.pool(), [&](std::size_t /*index*/) {
        Buffer<float> scratch(bare_loop_scratch);
        std::fill_n(scratch.data(), bare_loop_scratch, 0.0F);
        return compute.kernels().run_bare_loop(kind, rounds, scratch.data());
    });
}

double int8_rate(Compute& compute) {
    constexpr std::int64_t least_sampled = 2'000'000;
    if (sampled_nanoseconds < least_sampled) return product_rate(compute, Arithmetic::int8);
    return 1e9 * static_cast<double>(sampled_products) / static_cast<double>(sampled_nanoseconds);
}

/// Each thread reads so many bytes of its own, so many times.
double read_rate(Compute& compute, std::size_t bytes, std::size_t times) {
    const std::size_t share = bytes / sizeof(float);
    Buffer<float> values(share * compute.pool().size());
    std::fill_n(values.data(), share * compute.pool().size(), 1.0F);
    return best_rate(compute.pool(), [&](std::size_t index) {
        for (std::size_t i = 0; i < times; ++i)
            compute.kernels().maximum(values.data() + index * share, share);
        return bytes * times;
    });
}

}  // namespace

double Limits::seconds_for(Stage stage, const Effort& effort) const {
    if (bytes == 0) return 0;
    return std::max(
        static_cast<double>(effort.int8_products) / int8_products +
            static_cast<double>(effort.float_products) / float_products,
        static_cast<double>(effort.bytes) / (stage == Stage::transducer ? cached_bytes : bytes));
}

void sample_int8_limit(const Kernels& kernels, std::size_t products) {
    constexpr std::size_t between_samples = 4'000'000'000;
    constexpr std::size_t sample = between_samples / 200;
    thread_local std::size_t unsampled = 0;
    if (!is_profiling() || kernels.run_bare_loop == nullptr) return;
    unsampled += products;
    if (unsampled < between_samples) return;
    unsampled = 0;
    const StageScope stage(Stage::other);
    Buffer<float> scratch(bare_loop_scratch);
    std::fill_n(scratch.data(), bare_loop_scratch, 0.0F);
    const std::size_t rounds = sample / kernels.run_bare_loop(Arithmetic::int8, 1, scratch.data());
    const std::int64_t start = nanoseconds_on(SystemClock::thread);
    const std::size_t done = kernels.run_bare_loop(Arithmetic::int8, rounds, scratch.data());
    sampled_nanoseconds += nanoseconds_on(SystemClock::thread) - start;
    sampled_products += done;
}

Limits measure_limits(Compute& compute) try {
    if (compute.kernels().run_bare_loop == nullptr) return {};
    constexpr std::size_t more_than_caches = 256U << 20U;
    constexpr std::size_t within_cache = 1U << 20U;
    return {int8_rate(compute), product_rate(compute, Arithmetic::f32),
            read_rate(compute, more_than_caches / compute.pool().size(), 1),
            read_rate(compute, within_cache, 64)};
} catch (const std::bad_alloc&) {
    return {};
}

}  // namespace earful
