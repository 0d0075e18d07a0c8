#include "models/whisper/network.h"

namespace earful::whisper {

Network::Network(const Checkpoint& checkpoint, const Config& config, Compute& compute,
                 const Cancellation& cancellation)
    : config_(config),
      compute_(compute),
      log_mel_(config.mel_bins),
      encoder_(checkpoint, config, compute, cancellation),
      projector_(load_cross_kv_projector(checkpoint, config, compute)),
      decoder_(checkpoint, config, compute, cancellation),
      encoder_scratch_(encoder_.make_scratch()) {}

ConstMatrixView Network::features(std::span<const float> clip) {
    const auto window = static_cast<std::size_t>(config_.window());
    const MatrixView frames = features_.shaped(window / WhisperLogMel::hop, config_.mel_bins);
    compute_.for_row_blocks(frames.rows(), [&](std::size_t first, std::size_t count) {
        log_mel_.analyse(clip, window, first, frames.slice_rows(first, count).flat());
    });
    WhisperLogMel::normalise(frames.flat());
    return frames;
}

}  // namespace earful::whisper
