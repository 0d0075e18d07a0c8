#pragma once

#include "models/layers/linear_source.h"
#include "models/layers/stack.h"
#include "support/clock.h"

// The FastConformer encoder, which several families share.
namespace earful::conformer {

/// One encoder state: eight feature frames.
inline constexpr Samples samples_per_state = milliseconds(80);
/// The models were trained on up to 40 s, and lose words towards that.
inline constexpr Samples longest_clip = milliseconds(30'000);

struct Config {
    /// From "encoder_config". Throws Error for a variant that is not built here.
    explicit Config(const Settings& settings);

    std::size_t parameters() const { return stack.weights(8, 2); }

    StackConfig stack;
    std::size_t mel_bins;
    std::size_t stem_channels;
    std::size_t taps;  ///< Of the convolution in each block.
    Bias linear_bias;
    Bias convolution_bias;
    bool scales_input;
};

/// The languages of NVIDIA's Granary corpus, on which the multilingual models were trained. Their
/// files do not list them.
std::vector<std::string> granary_languages();

}  // namespace earful::conformer
