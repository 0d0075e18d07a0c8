#include "models/speech/conformer/encoder.h"

#include <utility>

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
    const std::vector<std::string> names = block_names(checkpoint, name, config.stack);
    blocks_.resize(names.size());
    const auto load = [&](std::size_t i) {
        cancellation.throw_if_requested();
        blocks_[i] = std::make_unique<Block>(checkpoint, names[i], config,
                                             ConstMatrixView(distances, width_), compute);
    };
    load(0);  // Alone, so that a fault of every block always gets the same message.
    compute.pool().for_each(names.size() - 1, [&](std::size_t i) { load(i + 1); });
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

MatrixView Encoder::embed(std::span<const float> clip, std::size_t earlier,
                          Context& context) const {
    const ConstMatrixView frames = features(clip, context);
    const MatrixView x = context.scratch<Scratch>().states.shaped(
        Stem::output_frames(frames.rows()) - earlier, width_);
    stem_.apply(frames, x);
    return x;
}

ConstMatrixView Encoder::encode(std::span<const float> clip, Context& context,
                                const Tap& tap) const {
    const StageScope stage(Stage::encoder);
    const MatrixView x = embed(clip, 0, context);
    for (std::size_t done = 0; const auto& block : blocks_) {
        context.checkpoint();
        block->forward(x, context.scratch<Scratch>().block);
        if (++done == tap.blocks) tap.read(x);
    }
    return x;
}

ConstMatrixView Encoder::encode_after(Past& past, std::size_t open_frames,
                                      std::span<const float> clip, Context& context,
                                      const Tap& tap) const {
    const StageScope stage(Stage::encoder);
    Past own = std::exchange(past, {});
    const MatrixView x = embed(clip, own.frames, context);
    const std::size_t kept = x.rows() - std::min(x.rows(), open_frames);
    own.blocks.resize(blocks_.size());
    for (std::size_t i = 0; i < blocks_.size(); ++i) {
        context.checkpoint();
        blocks_[i]->forward(x, context.scratch<Scratch>().block, &own.blocks[i], kept);
        if (i + 1 == tap.blocks) tap.read(x);
    }
    own.frames += kept;
    past = std::move(own);
    return x;
}

}  // namespace earful::conformer
