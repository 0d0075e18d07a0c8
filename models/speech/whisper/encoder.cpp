#include "models/speech/whisper/encoder.h"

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
      positions_(checkpoint.set_aside("model.encoder.embed_positions.weight",
                                      {config_.positions, config.width})),
      final_norm_(checkpoint, "model.encoder.layer_norm", config.width, compute) {
    for (const auto& name : block_names(checkpoint, "model.encoder", config_)) {
        cancellation.throw_if_requested();
        blocks_.emplace_back(checkpoint, name, config_, Bias::absent, compute);
    }
}

KeyValueCache Encoder::make_memory(std::size_t layers) const {
    return {layers, config_.attention, config_.positions, CacheUse::long_encoding, compute_};
}

Matrix Encoder::run(ConstMatrixView features, const FrozenCache* rest, KeyValueCache* kept,
                    Context& context) const {
    const StageScope stage(Stage::encoder);
    // These are not kept for the next window, since memory peaks while the decoder works.
    MatrixScratch scratch;
    KeyValueCache memory = make_memory(1);
    Matrix states = embed(features, scratch);
    const MatrixView x = states.view();
    for (std::size_t layer = 0; layer < blocks_.size(); ++layer) {
        context.checkpoint();
        if (rest != nullptr) rest->copy_to(memory, layer, 0, x.rows());
        blocks_[layer].forward(x, memory, config_.positions, scratch);
        if (kept != nullptr) kept->copy_from(memory, 0, layer, 0);
    }
    final_norm_.apply(x, x);
    return states;
}

Matrix Encoder::embed(ConstMatrixView features, MatrixScratch& scratch) const {
    const std::size_t width = config_.attention.width();
    const MatrixView convolved = scratch.shaped(features.rows(), width);
    Matrix states(second_convolution_.output_frames(features.rows()), width);
    const MatrixView x = states.view();

    first_convolution_.apply(features, convolved, Activation::gelu);
    second_convolution_.apply(convolved, x, Activation::gelu);
    compute_.for_row_blocks(x.rows(), [&](std::size_t first, std::size_t count) {
        const MatrixView positions = convolved.slice_rows(first, count);  // Now free.
        positions_.read(first * width, positions.flat());
        add_to(x.slice_rows(first, count), positions);
    });
    return states;
}

}  // namespace earful::whisper
