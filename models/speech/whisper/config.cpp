#include "models/speech/whisper/config.h"

#include "support/error.h"

namespace earful::whisper {

Stack::Stack(const Settings& settings, const std::string& name, const std::string& positions_key)
    : StackConfig(settings,
                  {name + "_layers", "d_model", name + "_attention_heads", name + "_ffn_dim"}),
      positions(settings.size(positions_key, largest_size)) {
    constexpr std::size_t fewest_positions = 16;  // Room for a prompt, and for one analysis window.
    if (positions < fewest_positions) {
        fail("{} gives the {} only {} positions; check that it belongs to these weights",
             settings.path().string(), name, positions);
    }
}

Config::Config(const Settings& settings)
    : mel_bins(settings.size("num_mel_bins", 256)),
      width(settings.size("d_model", largest_size)),
      vocabulary_size(settings.size("vocab_size", largest_vocabulary)),
      tied_embedding(settings.flag("tie_word_embeddings").value_or(true)),
      encoder(settings, "encoder", "max_source_positions"),
      decoder(settings, "decoder", "max_target_positions") {
    if (settings.text("activation_function").value_or("gelu") != "gelu" ||
        settings.flag("scale_embedding").value_or(false)) {
        fail("{} changes Whisper's activation or embedding scale; use a standard Whisper model",
             settings.path().string());
    }
}

}  // namespace earful::whisper
