#include "models/speech/parakeet/transducer.h"

#include "support/error.h"

namespace earful::parakeet {

Config::Config(const Settings& settings)
    : encoder(settings.section("encoder_config")),
      width(settings.size("decoder_hidden_size", largest_size)),
      layers(settings.size("num_decoder_layers", 16)),
      vocabulary_size(settings.size("vocab_size", largest_vocabulary)),
      most_tokens_a_frame(settings.size("max_symbols_per_step", 100)),
      durations(settings.indices("durations").value_or(Shape{})) {
    if (settings.text("hidden_act") != "relu" || settings.index("blank_token_id") != blank() ||
        durations.empty() || std::ranges::max(durations) > largest_size) {
        fail("{} changes Parakeet's decoder; use a standard TDT model", settings.path().string());
    }
}

Transducer::Transducer(const Checkpoint& checkpoint, const Config& config, Compute& compute)
    : frame_projection_(
          linear_source(checkpoint, "encoder_projector", config.width, config.encoder.stack.width),
          compute, Quantise::never),
      embedding_(linear_source(checkpoint, "decoder.embedding", config.vocabulary_size,
                               config.width, Bias::absent),
                 compute),
      prediction_projection_(
          linear_source(checkpoint, "decoder.decoder_projector", config.width, config.width),
          compute),
      head_(linear_source(checkpoint, "joint.head",
                          config.vocabulary_size + config.durations.size(), config.width),
            compute) {
    for (std::size_t layer = 0; layer < config.layers; ++layer) {
        layers_.emplace_back(checkpoint, "decoder.lstm", fmt::format("l{}", layer), config.width,
                             config.width, compute);
    }
}

Transducer::State Transducer::start() const {
    State state{{}, std::vector<float>(embedding_.inputs())};
    for (const Lstm& layer : layers_) state.layers.push_back(layer.start());
    follow(static_cast<Token>(embedding_.outputs() - 1), state);  // The blank.
    return state;
}

void Transducer::follow(Token token, State& state) const {
    embedding_.read_row(token, state.prediction);
    std::span<const float> input = state.prediction;
    for (std::size_t i = 0; i < layers_.size(); ++i) {
        layers_[i].step(input, state.layers[i]);
        input = state.layers[i].hidden;
    }
    prediction_projection_.apply({input, input.size()}, {state.prediction, input.size()});
}

MatrixView Transducer::join(ConstMatrixView frames, const State& state,
                            MatrixScratch& scratch) const {
    BorrowedScratch joined_rows;
    const MatrixView joined = joined_rows.shaped(frames.rows(), frames.columns());
    for (std::size_t r = 0; r < frames.rows(); ++r) {
        for (std::size_t c = 0; c < frames.columns(); ++c)
            joined.row(r)[c] = std::max(0.0F, frames.row(r)[c] + state.prediction[c]);
    }
    const MatrixView logits = scratch.shaped(frames.rows(), head_.outputs());
    head_.apply(joined, logits);
    return logits;
}

}  // namespace earful::parakeet
