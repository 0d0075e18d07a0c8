#include "models/speech/qwen3_asr/config.h"

#include "support/error.h"

namespace earful::qwen3_asr {
namespace {

Settings part_of(const Settings& settings, const std::string& key) {
    return (settings.has("thinker_config") ? settings.section("thinker_config") : settings)
        .section(key);
}

double rotation_base_in(const Settings& text) {
    const Settings holder = text.has("rope_theta") ? text : text.section("rope_parameters");
    return holder.number("rope_theta").value_or(0);
}

}  // namespace

Config::Config(const Settings& settings)
    : is_original(settings.has("thinker_config")),
      audio_settings(part_of(settings, "audio_config")),
      text_settings(part_of(settings, "text_config")),
      encoder(audio_settings,
              {"encoder_layers", "d_model", "encoder_attention_heads", "encoder_ffn_dim"}),
      mel_bins(audio_settings.size("num_mel_bins", 256)),
      stem_channels(audio_settings.size("downsample_hidden_size", 4096)),
      chunk_frames(2 * audio_settings.size("n_window", 1000)),
      window_frames(audio_settings.size("n_window_infer", largest_size)),
      decoder(text_settings, {}, text_settings.size("head_dim", largest_size)),
      key_value_shape{text_settings.size("num_key_value_heads", decoder.attention.heads),
                      decoder.attention.head_size},
      vocabulary_size(text_settings.size("vocab_size", largest_vocabulary)),
      norm_epsilon(static_cast<float>(text_settings.number("rms_norm_eps").value_or(1e-6))),
      rotation_base(rotation_base_in(text_settings)),
      tied_embedding(
          (is_original ? text_settings : settings).flag("tie_word_embeddings").value_or(true)) {
    if (audio_settings.text("activation_function") != "gelu" ||
        audio_settings.index("output_dim") != decoder.width || window_frames % chunk_frames != 0 ||
        text_settings.text("hidden_act") != "silu" || rotation_base == 0 ||
        text_settings.flag("attention_bias").value_or(false) ||
        decoder.attention.heads % key_value_shape.heads != 0) {
        fail("{} changes Qwen3-ASR's layers; use a standard model", settings.path().string());
    }
}

std::size_t Config::parameters() const {
    const std::size_t per_layer =
        2 * (decoder.attention.width() + key_value_shape.width()) + 3 * decoder.hidden_width;
    return encoder.weights(4) + decoder.width * (decoder.layers * per_layer + vocabulary_size);
}

}  // namespace earful::qwen3_asr
