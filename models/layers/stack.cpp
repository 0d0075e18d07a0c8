#include "models/layers/stack.h"

#include "support/error.h"

namespace earful {
namespace {

constexpr std::size_t most_layers = 256;

std::size_t share_of_width(const Settings& settings, const StackConfig::Keys& keys) {
    const std::size_t width = settings.size(keys.width, largest_size);
    const std::size_t heads = settings.size(keys.heads, width);
    return width % heads == 0 ? width / heads : 0;
}

}  // namespace

StackConfig::StackConfig(const Settings& settings, const Keys& keys)
    : StackConfig(settings, keys, share_of_width(settings, keys)) {}

StackConfig::StackConfig(const Settings& settings, const Keys& keys, std::size_t head_size)
    : layers(settings.size(keys.layers, most_layers)),
      width(settings.size(keys.width, largest_size)),
      attention{settings.size(keys.heads, width), head_size},
      hidden_width(settings.size(keys.hidden_width, largest_size)) {
    if (head_size == 0 || !attention.supported()) {
        fail(
            "{} gives {} heads over a width of {}, which Earful cannot run; check that it belongs "
            "to these weights",
            settings.path().string(), attention.heads, width);
    }
}

std::vector<std::string> block_names(const Checkpoint& checkpoint, const std::string& stack,
                                     const StackConfig& config, const std::string& list,
                                     const std::string& part) {
    const auto name = [&](std::size_t i) { return fmt::format("{}.{}.{}", stack, list, i); };
    if (checkpoint.contains(name(config.layers) + part + ".weight")) {
        checkpoint.fail_mismatched(fmt::format("it has more than the {} {} layers of config.json",
                                               config.layers, stack.substr(stack.rfind('.') + 1)));
    }
    std::vector<std::string> names;
    names.reserve(config.layers);
    for (std::size_t i = 0; i < config.layers; ++i) names.push_back(name(i));
    return names;
}

}  // namespace earful
