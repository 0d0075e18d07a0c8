#include "models/speech/canary/network.h"

#include <cmath>

#include "models/layers/sinusoids.h"
#include "support/error.h"

namespace earful::canary {
namespace {

constexpr std::size_t fewest_positions = 32;  // Room for a prompt.

/// NeMo interleaves sines and cosines. The converted weights have their channels in this order.
std::vector<float> position_table(std::size_t positions, std::size_t width) {
    const Sinusoids waves(width / 2, 10000, width / 2);
    std::vector<float> table(positions * width);
    const MatrixView rows(table, width);
    for (std::size_t p = 0; p < positions; ++p)
        waves.write_halves(static_cast<double>(p), rows.row(p));
    for (float& value : table) value /= std::sqrt(static_cast<float>(width));
    return table;
}

// NeMo multiplies both queries and keys by head_size ^ -0.25. Here the scores take both factors.
CrossDecoder::Design decoder_design(const Checkpoint& checkpoint, const Config& config) {
    const Shape shape{config.vocabulary_size, config.decoder.width};
    LinearSource embedding = matrix_source(checkpoint, "model.decoder.embed_tokens.weight", shape);
    embedding.bias = checkpoint.read("proj_out.bias", {config.vocabulary_size});
    return {.config = config.decoder,
            .embedding = std::move(embedding),
            .untied_output = config.tied_embedding
                                 ? std::nullopt
                                 : std::optional(linear_source(checkpoint, "proj_out", shape)),
            .positions = position_table(config.positions, config.decoder.width),
            .activation = Activation::relu,
            .key_bias = Bias::present,
            .stack = "model.decoder",
            .embedding_norm = "model.decoder.embedding_layernorm",
            .final_norm = "model.decoder.norm",
            .self_norm = ".input_layernorm",
            .cross_norm = ".post_attention_layernorm",
            .feed_forward_norm = ".final_layernorm",
            .attention_output = ".o_proj",
            .feed_forward = ".mlp"};
}

}  // namespace

Config::Config(const Settings& settings)
    : encoder(settings.section("encoder_config")),
      decoder(settings.section("decoder_config"), {}),
      positions(settings.section("decoder_config").size("max_position_embeddings", largest_size)),
      vocabulary_size(settings.size("vocab_size", largest_vocabulary)),
      tied_embedding(settings.flag("tie_word_embeddings").value_or(true)) {
    if (settings.section("decoder_config").text("hidden_act") != "relu" ||
        decoder.width != encoder.stack.width || positions < fewest_positions) {
        fail("{} changes Canary's decoder; use a standard Canary model", settings.path().string());
    }
}

Network::Network(const Checkpoint& checkpoint, const Config& config, Compute& compute,
                 const Cancellation& cancellation)
    : encoder(checkpoint, "model.encoder", config.encoder, compute, cancellation),
      decoder(checkpoint, decoder_design(checkpoint, config), compute, cancellation) {}

}  // namespace earful::canary
