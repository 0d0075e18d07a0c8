#pragma once

#include "models/layers/stack.h"
#include "support/clock.h"

// Qwen3-ASR's sizes, from either layout of its config.json.
namespace earful::qwen3_asr {

/// The model takes 20 minutes, but the decoder's memory and time grow with the clip.
inline constexpr Samples longest_clip = milliseconds(30'000);

struct Config {
    /// From the config.json of either Hub layout. Throws Error for a variant that is not built
    /// here.
    explicit Config(const Settings& settings);

    std::size_t parameters() const;

    /// The makers' own layout, as opposed to that of `transformers`.
    bool is_original;
    Settings audio_settings;
    Settings text_settings;

    StackConfig encoder;
    std::size_t mel_bins;
    std::size_t stem_channels;
    std::size_t chunk_frames;   ///< The stem takes this many feature frames at a time.
    std::size_t window_frames;  ///< Whole chunks, which attention does not leave.

    StackConfig decoder;
    AttentionShape key_value_shape;
    std::size_t vocabulary_size;
    float norm_epsilon;
    double rotation_base;
    bool tied_embedding;
};

}  // namespace earful::qwen3_asr
