#include "support/profile.h"

#include <atomic>

#include "support/platform/clocks.h"

namespace earful {
namespace {

struct Counters {
    std::atomic<std::int64_t> nanoseconds;
    std::atomic<std::size_t> int8_products;
    std::atomic<std::size_t> float_products;
    std::atomic<std::size_t> bytes;
};

struct ThreadState {
    Stage stage = Stage::other;
    std::int64_t since = 0;  ///< On the thread's own clock, which starts with it.
};

constinit std::atomic<bool> has_profile_started{false};
constinit std::array<Counters, stage_count> stage_counters{};
thread_local constinit ThreadState thread_state;

/// Those of the calling thread's stage, if there is a profile.
Counters* counters() {
    if (!is_profiling()) return nullptr;
    return &stage_counters.at(static_cast<std::size_t>(thread_state.stage));
}

void switch_to(Stage stage) {
    if (Counters* own = counters()) {
        const std::int64_t now = nanoseconds_on(SystemClock::thread);
        own->nanoseconds += now - thread_state.since;
        thread_state.since = now;
    }
    thread_state.stage = stage;
}

}  // namespace

void start_profile() {
    has_profile_started = true;
    thread_state.stage = Stage::loading;  // All that came before.
    switch_to(Stage::other);
}

bool is_profiling() {
    return has_profile_started.load(std::memory_order_relaxed);
}

std::array<StageTotal, stage_count> profile_totals() {
    switch_to(current_stage());
    std::array<StageTotal, stage_count> totals;
    for (std::size_t i = 0; i < stage_count; ++i) {
        const Counters& own = stage_counters.at(i);
        totals.at(i) = {static_cast<double>(own.nanoseconds) / 1e9,
                        {own.int8_products, own.float_products, own.bytes}};
    }
    return totals;
}

Stage current_stage() {
    return thread_state.stage;
}

void count_effort(const Effort& effort) {
    if (Counters* own = counters()) {
        own->int8_products += effort.int8_products;
        own->float_products += effort.float_products;
        own->bytes += effort.bytes;
    }
}

StageScope::StageScope(Stage stage) : outer_(current_stage()) {
    switch_to(stage);
}

StageScope::~StageScope() {
    switch_to(outer_);
}

}  // namespace earful
