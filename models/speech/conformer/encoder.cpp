#include "models/speech/conformer/encoder.h"

#include "support/profile.h"

namespace earful::conformer {

Encoder::Encoder(const Checkpoint& checkpoint, const std::string& name, const Config& config,
                 Compute& compute, const Cancellation& cancellation)
    : compute_(compute),
      width_(config.stack.width),
      log_mel_(config.mel_bins),
      stem_(checkpoint, name + ".subsampling", config, compute) {
    const auto distances =
        RelativeAttention::embed_distances(longest_clip / samples_per_state, width_);
    for (const auto& block : block_names(checkpoint, name, config.stack)) {
        cancellation.throw_if_requested();
        blocks_.emplace_back(checkpoint, block, config, ConstMatrixView(distances, width_),
                             compute);
    }
}

ConstMatrixView Encoder::features(std::span<const float> clip, Context& context) const {
    const StageScope stage(Stage::features);
    // A single frame has no variance.
    const std::size_t frames = std::max<std::size_t>(2, clip.size() / NemoLogMel::hop);
    const MatrixView rows = context.scratch<Scratch>().features.shaped(frames, log_mel_.bins());
    compute_.for_row_blocks(frames, [&](std::size_t first, std::size_t count) {
        log_mel_.analyse(clip, first, rows.slice_rows(first, count).flat());
    });
    log_mel_.normalise(rows.flat());
    return rows;
}

ConstMatrixView Encoder::encode(std::span<const float> clip, Context& context) const {
    const StageScope stage(Stage::encoder);
    auto& scratch = context.scratch<Scratch>();
    const ConstMatrixView frames = features(clip, context);
    const MatrixView x = scratch.states.shaped(Stem::output_frames(frames.rows()), width_);
    stem_.apply(frames, x);
    for (const Block& block : blocks_) {
        context.checkpoint();
        block.forward(x, scratch.block);
    }
    return x;
}

}  // namespace earful::conformer
