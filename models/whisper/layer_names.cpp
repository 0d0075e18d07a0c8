#include "models/whisper/layer_names.h"

#include <fmt/core.h>

namespace earful::whisper {

LinearSource attention_source(const Checkpoint& checkpoint, const std::string& attention,
                              const std::string& projection, std::size_t width) {
    return linear_source(checkpoint, fmt::format("{}.{}_proj", attention, projection), width, width,
                         projection == "k" ? Bias::absent : Bias::present);
}

LinearSource self_attention_source(const Checkpoint& checkpoint, const std::string& block,
                                   std::size_t width) {
    const std::string attention = block + ".self_attn";
    return stacked({attention_source(checkpoint, attention, "q", width),
                    attention_source(checkpoint, attention, "k", width),
                    attention_source(checkpoint, attention, "v", width)});
}

FeedForward load_feed_forward(const Checkpoint& checkpoint, const std::string& block,
                              const StackConfig& config, Compute& compute) {
    const std::size_t width = config.attention.width();
    return {Linear(linear_source(checkpoint, block + ".fc1", config.hidden_width, width), compute),
            Activation::gelu,  // The erf form: the tanh form breaks parity.
            Linear(linear_source(checkpoint, block + ".fc2", width, config.hidden_width), compute)};
}

std::vector<std::string> block_names(const Checkpoint& checkpoint, const std::string& stack,
                                     const StackConfig& config) {
    const auto name = [&](std::size_t i) { return fmt::format("model.{}.layers.{}", stack, i); };
    if (checkpoint.contains(name(config.layers) + ".fc1.weight")) {
        checkpoint.fail_mismatched(
            fmt::format("it has more than the {} {} layers of config.json", config.layers, stack));
    }
    std::vector<std::string> names;
    names.reserve(config.layers);
    for (std::size_t i = 0; i < config.layers; ++i) names.push_back(name(i));
    return names;
}

}  // namespace earful::whisper
