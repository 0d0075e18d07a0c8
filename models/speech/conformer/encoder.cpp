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

void Encoder::analyse(std::span<const float> clip) {
    const StageScope stage(Stage::features);
    // A single frame has no variance.
    const std::size_t frames = std::max<std::size_t>(2, clip.size() / NemoLogMel::hop);
    features_ = feature_storage_.shaped(frames, log_mel_.bins());
    compute_.for_row_blocks(frames, [&](std::size_t first, std::size_t count) {
        log_mel_.analyse(clip, first, features_.slice_rows(first, count).flat());
    });
    log_mel_.normalise(features_.flat());
}

ConstMatrixView Encoder::encode(std::span<const float> clip, const Cancellation& cancellation) {
    const StageScope stage(Stage::encoder);
    analyse(clip);
    const MatrixView x = states_.shaped(Stem::output_frames(features_.rows()), width_);
    stem_.apply(features_, x);
    for (const Block& block : blocks_) {
        cancellation.throw_if_requested();
        block.forward(x, scratch_);
    }
    return x;
}

}  // namespace earful::conformer
