#include "models/whisper/encoder.h"

#include "support/profile.h"

namespace earful::whisper {

Encoder::Encoder(const Checkpoint& checkpoint, const Config& config, Compute& compute,
                 const Cancellation& cancellation)
    : compute_(compute),
      config_(config.encoder),
      // The first layer is a hundredth of the work, and rounding its input would blur the spectrum.
      first_convolution_(checkpoint, "model.encoder.conv1", {config.mel_bins, config.width, 3, 1},
                         compute, Quantise::never),
      second_convolution_(checkpoint, "model.encoder.conv2", {config.width, config.width, 3, 2},
                          compute),
      positions_(checkpoint.read("model.encoder.embed_positions.weight",
                                 {config_.positions, config.width})),
      final_norm_(checkpoint, "model.encoder.layer_norm", config.width, compute) {
    for (const auto& name : block_names(checkpoint, "model.encoder", config_)) {
        cancellation.throw_if_requested();
        blocks_.emplace_back(checkpoint, name, config_, Bias::absent, compute);
    }
}

Encoder::Scratch Encoder::make_scratch() const {
    return {{}, {}, {1, config_.attention, config_.positions, CacheUse::long_encoding, compute_}};
}

KeyValueCache Encoder::make_memory() const {
    return {blocks_.size(), config_.attention, config_.positions, CacheUse::long_encoding,
            compute_};
}

ConstMatrixView Encoder::encode(ConstMatrixView features, Scratch& scratch,
                                const Cancellation& cancellation) const {
    const MatrixView x = embed(features, scratch);
    for (const EncoderBlock& block : blocks_) {
        cancellation.throw_if_requested();
        forward(block, x, scratch);
    }
    final_norm_.apply(x, x);
    return x;
}

ConstMatrixView Encoder::encode_and_keep(ConstMatrixView features, KeyValueCache& kept,
                                         Scratch& scratch, const Cancellation& cancellation) const {
    const MatrixView x = embed(features, scratch);
    for (std::size_t layer = 0; layer < blocks_.size(); ++layer) {
        cancellation.throw_if_requested();
        forward(blocks_[layer], x, scratch);
        kept.copy_from(scratch.keys_and_values, 0, layer, 0);
    }
    final_norm_.apply(x, x);
    return x;
}

ConstMatrixView Encoder::encode_start(ConstMatrixView features, const FrozenCache& kept,
                                      Scratch& scratch, const Cancellation& cancellation) const {
    const MatrixView x = embed(features, scratch);
    for (std::size_t layer = 0; layer < blocks_.size(); ++layer) {
        cancellation.throw_if_requested();
        kept.copy_to(scratch.keys_and_values, layer, 0, x.rows());
        forward(blocks_[layer], x, scratch);
    }
    final_norm_.apply(x, x);
    return x;
}

MatrixView Encoder::embed(ConstMatrixView features, Scratch& scratch) const {
    const StageScope stage(Stage::encoder);
    const std::size_t width = config_.attention.width();
    const MatrixView convolved = scratch.convolved.shaped(features.rows(), width);
    const MatrixView x =
        scratch.states.shaped(second_convolution_.output_frames(features.rows()), width);

    first_convolution_.apply(features, convolved, Activation::gelu);
    second_convolution_.apply(convolved, x, Activation::gelu);
    add_to(x, ConstMatrixView(positions_, width).slice_rows(0, x.rows()));
    return x;
}

void Encoder::forward(const EncoderBlock& block, MatrixView x, Scratch& scratch) const {
    const StageScope stage(Stage::encoder);
    block.forward(x, scratch.keys_and_values, config_.positions, scratch.convolved);
}

}  // namespace earful::whisper
