#include "models/speech/qwen3_asr/network.h"

namespace earful::qwen3_asr {

std::size_t AudioEmbeddings::update(const Network& network, std::span<const float> clip,
                                    Context& context) {
    const Encoder& encoder = network.encoder;
    const std::size_t window = network.config.window_frames;
    std::vector<float> fresh = encoder.features(clip);
    const MatrixView frames(fresh, network.config.mel_bins);
    const auto same =
        static_cast<std::size_t>(std::ranges::mismatch(fresh, features_).in1 - fresh.begin());
    const std::size_t kept = same / frames.columns() / window * window;

    features_.clear();  // Should this be cancelled, nothing is kept.
    width_ = network.config.decoder.width;
    values_.resize(encoder.states_of(frames.rows()) * width_);
    for (std::size_t at = kept; at < frames.rows(); at += window) {
        const ConstMatrixView states =
            encoder.encode(frames.slice_rows(at, std::min(window, frames.rows() - at)), context);
        encoder.project(
            states, MatrixView(values_, width_).slice_rows(encoder.states_of(at), states.rows()));
    }
    features_ = std::move(fresh);
    return encoder.states_of(kept);
}

}  // namespace earful::qwen3_asr
