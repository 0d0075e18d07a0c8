#include "models/whisper/config.h"

#include "support/error.h"

namespace earful::whisper {
namespace {

constexpr std::size_t largest_size = 1U << 16U;
constexpr std::size_t fewest_positions = 16;  // Room for a prompt, and for one analysis window.

StackConfig read_stack(const Settings& settings, const std::string& stack,
                       const std::string& positions, std::size_t width) {
    const std::size_t heads = settings.size(stack + "_attention_heads", width);
    const StackConfig config{settings.size(stack + "_layers", 256),
                             {heads, width / heads},
                             settings.size(stack + "_ffn_dim", largest_size),
                             settings.size(positions, largest_size)};
    if (config.attention.width() != width || !config.attention.supported() ||
        config.positions < fewest_positions) {
        fail(
            "{} gives the {} {} heads over a width of {} and {} positions, which Earful cannot "
            "run; check that it belongs to these weights",
            settings.path().string(), stack, heads, width, config.positions);
    }
    return config;
}

}  // namespace

Config::Config(const Settings& settings)
    : mel_bins(settings.size("num_mel_bins", 256)),
      width(settings.size("d_model", largest_size)),
      vocabulary_size(settings.size("vocab_size", 1U << 20U)),
      tied_embedding(settings.flag("tie_word_embeddings").value_or(true)),
      encoder(read_stack(settings, "encoder", "max_source_positions", width)),
      decoder(read_stack(settings, "decoder", "max_target_positions", width)) {
    if (settings.text("activation_function").value_or("gelu") != "gelu" ||
        settings.flag("scale_embedding").value_or(false)) {
        fail("{} changes Whisper's activation or embedding scale; use a standard Whisper model",
             settings.path().string());
    }
}

}  // namespace earful::whisper
