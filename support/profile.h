#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

// Where the process's time goes. Until `start_profile`, everything here costs one branch.
namespace earful {

enum class Stage : std::uint8_t {
    other,
    loading,
    audio,
    gate,
    features,
    encoder,  ///< Without its attention.
    encoder_attention,
    cross_projection,
    decoder,  ///< Without its attention and its last layer.
    decoder_attention,
    transducer,  ///< A whole decoder, so small that its weights stay in the cache.
    vocabulary,
    search,
    word_times,
    speaker_turns,
    voice_prints,
    waiting,  ///< For other threads, without sleeping.
};
inline constexpr std::size_t stage_count = static_cast<std::size_t>(Stage::waiting) + 1;

/// What cannot be avoided, and so bounds a stage's time.
struct Effort {
    std::size_t int8_products = 0;   ///< Multiply-adds.
    std::size_t float_products = 0;  ///< Multiply-adds.
    std::size_t bytes = 0;           ///< Of weights, keys and values that are read.
};

struct StageTotal {
    double seconds = 0;  ///< On a core, summed over the threads.
    Effort effort;
};

void start_profile();
bool is_profiling();
/// By `Stage`. Time that no scope covered is missing.
std::array<StageTotal, stage_count> profile_totals();

/// The calling thread's.
Stage current_stage();
void count_effort(const Effort& effort);

/// While it lives, the calling thread's time and effort go to `stage`, or to a scope within it. So
/// do those of the loops that the thread gives to a ThreadPool.
class StageScope {
public:
    explicit StageScope(Stage stage);
    StageScope(const StageScope&) = delete;
    StageScope& operator=(const StageScope&) = delete;
    ~StageScope();

private:
    Stage outer_;
};

}  // namespace earful
