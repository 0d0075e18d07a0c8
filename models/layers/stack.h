#pragma once

#include <string>
#include <vector>

#include "models/checkpoint/checkpoint.h"
#include "models/checkpoint/settings.h"
#include "models/layers/key_value_cache.h"

// The sizes and names of a run of transformer blocks.
namespace earful {

/// No width or count of positions in a configuration may be larger.
inline constexpr std::size_t largest_size = 1U << 16U;
inline constexpr std::size_t largest_vocabulary = 1U << 20U;

/// The sizes of a run of transformer blocks.
struct StackConfig {
    /// What a configuration calls them.
    struct Keys {
        std::string layers = "num_hidden_layers";
        std::string width = "hidden_size";
        std::string heads = "num_attention_heads";
        std::string hidden_width = "intermediate_size";
    };

    /// Throws Error for sizes that make no sense, or that the kernels cannot run.
    StackConfig(const Settings& settings, const Keys& keys);
    /// For a configuration that states the size of a head.
    StackConfig(const Settings& settings, const Keys& keys, std::size_t head_size);

    /// How many weights a block has in its feed-forward, and in so many square matrices.
    std::size_t weights(std::size_t squares, std::size_t feed_forwards = 1) const {
        return layers * width * (squares * attention.width() + 2 * feed_forwards * hidden_width);
    }

    std::size_t layers;
    std::size_t width;
    AttentionShape attention;
    std::size_t hidden_width;
};

/// `<stack>.<list>.0` and so on. Throws Error if the checkpoint has one more, with that `part`.
std::vector<std::string> block_names(const Checkpoint& checkpoint, const std::string& stack,
                                     const StackConfig& config, const std::string& list = "layers",
                                     const std::string& part = ".self_attn.q_proj");

}  // namespace earful
