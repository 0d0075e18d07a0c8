#include "models/speech/qwen3_asr/encoder.h"

#include "models/layers/sinusoids.h"
#include "support/profile.h"

namespace earful::qwen3_asr {
namespace {

constexpr std::size_t stem_layers = 3;
/// A shorter clip is padded with silence.
constexpr std::size_t least_samples = milliseconds(500);

std::string tower_name(const Config& config) {
    return config.is_original ? "thinker.audio_tower" : "model.audio_tower";
}

LinearSource stem_output_source(const Checkpoint& checkpoint, const Config& config) {
    const std::size_t bands = halved(config.mel_bins, stem_layers);
    return channels_last(
        linear_source(checkpoint, tower_name(config) + ".conv_out", config.encoder.width,
                      config.stem_channels * bands, Bias::absent),
        bands);
}

FeedForward load_projector(const Checkpoint& checkpoint, const Config& config, Compute& compute) {
    const std::string name =
        config.is_original ? "thinker.audio_tower.proj" : "model.multi_modal_projector.linear_";
    const std::size_t width = config.encoder.width;
    return {linear_source(checkpoint, name + "1", width, width), Activation::gelu,
            linear_source(checkpoint, name + "2", config.decoder.width, width), compute};
}

}  // namespace

Encoder::Encoder(const Checkpoint& checkpoint, const Config& config, Compute& compute,
                 const Cancellation& cancellation)
    : compute_(compute),
      config_(config),
      log_mel_(config.mel_bins),
      stem_output_(stem_output_source(checkpoint, config), compute),
      positions_(states_of(config.chunk_frames) * config.encoder.width),
      final_norm_(checkpoint, tower_name(config) + ".ln_post", config.encoder.width, compute),
      projector_(load_projector(checkpoint, config, compute)) {
    for (std::size_t i = 0; i < stem_layers; ++i) {
        convolutions_.emplace_back(checkpoint,
                                   tower_name(config) + ".conv2d" + std::to_string(i + 1),
                                   i == 0 ? 1 : config.stem_channels, config.stem_channels,
                                   Axes::frequency_first, compute);
    }
    const MatrixView positions(positions_, config.encoder.width);
    const Sinusoids waves(positions.columns() / 2, 10000, positions.columns() / 2 - 1);
    for (std::size_t p = 0; p < positions.rows(); ++p)
        waves.write_halves(static_cast<double>(p), positions.row(p));
    for (const auto& name : block_names(checkpoint, tower_name(config), config.encoder)) {
        cancellation.throw_if_requested();
        blocks_.emplace_back(checkpoint, name, config.encoder, Bias::present, compute);
    }
}

std::vector<float> Encoder::features(std::span<const float> clip) const {
    const std::size_t length = std::max(clip.size(), least_samples);
    std::vector<float> values(length / WhisperLogMel::hop * config_.mel_bins);
    const MatrixView frames(values, config_.mel_bins);
    compute_.for_row_blocks(frames.rows(), [&](std::size_t first, std::size_t count) {
        log_mel_.analyse(clip, length, first, frames.slice_rows(first, count).flat());
    });
    WhisperLogMel::normalise(values);
    return values;
}

std::size_t Encoder::states_of(std::size_t frames) const {
    return frames / config_.chunk_frames * halved(config_.chunk_frames, stem_layers) +
           halved(frames % config_.chunk_frames, stem_layers);
}

// A ragged chunk is filled up with zeros. Convolving it at its own length changes its last state.
void Encoder::embed_chunk(ConstMatrixView features, MatrixView flat, Scratch& scratch) const {
    const MatrixView padded =
        scratch.images.front().shaped(config_.chunk_frames, features.columns());
    std::ranges::fill(padded.flat(), 0.0F);
    copy(features, padded.slice_rows(0, features.rows()));
    ConstStrip image{{padded.flat(), 1}, padded.columns(), 0};
    for (std::size_t i = 0; i < stem_layers; ++i) {
        const std::size_t bands = halved(image.bands);
        const std::size_t frames = std::min(halved(image.frames()),
                                            flat.rows() << (stem_layers - 1 - i));  // Those seen.
        const Strip next{scratch.images.at(i + 1).shaped(frames * bands, config_.stem_channels),
                         bands, 0};
        convolutions_[i].apply(image, next, Activation::gelu);
        image = next;
    }
    std::ranges::copy(image.pixels.flat(), flat.data());
}

ConstMatrixView Encoder::encode(ConstMatrixView features, Context& context) const {
    auto& scratch = context.scratch<Scratch>();
    KeyValueCache memory(1, config_.encoder.attention, states_of(config_.window_frames),
                         CacheUse::encoding, compute_);
    const StageScope stage(Stage::encoder);
    assert(features.rows() <= config_.window_frames);
    const MatrixView x = scratch.states.shaped(states_of(features.rows()), config_.encoder.width);
    const MatrixView flat = scratch.flat.shaped(x.rows(), stem_output_.inputs());
    for (std::size_t at = 0; at < features.rows(); at += config_.chunk_frames) {
        const std::size_t frames = std::min(config_.chunk_frames, features.rows() - at);
        embed_chunk(features.slice_rows(at, frames),
                    flat.slice_rows(states_of(at), states_of(frames)), scratch);
        copy(ConstMatrixView(positions_, x.columns()).slice_rows(0, states_of(frames)),
             x.slice_rows(states_of(at), states_of(frames)));
    }
    stem_output_.add_to(x, flat);
    for (const EncoderBlock& block : blocks_) {
        context.checkpoint();
        block.forward(x, memory, x.rows(), scratch.attended);
    }
    final_norm_.apply(x, x);
    return x;
}

void Encoder::project(ConstMatrixView states, MatrixView embeddings) const {
    std::ranges::fill(embeddings.flat(), 0.0F);
    projector_.add_to(embeddings, states);
}

}  // namespace earful::qwen3_asr
