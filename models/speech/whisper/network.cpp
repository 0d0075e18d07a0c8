#include "models/speech/whisper/network.h"

#include <fmt/format.h>

#include "support/profile.h"

namespace earful::whisper {
namespace {

/// The feature value of padding, in a clip at an ordinary level.
constexpr float padding_level = -0.6F;
/// How much of the padding is encoded with a clip: a second.
constexpr std::size_t margin_positions = 50;

CrossDecoder::Design decoder_design(const Checkpoint& checkpoint, const Config& config) {
    const auto tokens = [&](const std::string& name) {
        return linear_source(checkpoint, name, config.vocabulary_size, config.width, Bias::absent);
    };
    return {
        .config = config.decoder,
        .embedding = tokens("model.decoder.embed_tokens"),
        .untied_output = config.tied_embedding ? std::nullopt : std::optional(tokens("proj_out")),
        .positions = checkpoint.read("model.decoder.embed_positions.weight",
                                     {config.decoder.positions, config.width}),
        .activation = Activation::gelu,
        .key_bias = Bias::absent,
        .stack = "model.decoder",
        .embedding_norm = "",
        .final_norm = "model.decoder.layer_norm",
        .self_norm = ".self_attn_layer_norm",
        .cross_norm = ".encoder_attn_layer_norm",
        .feed_forward_norm = ".final_layer_norm",
        .attention_output = ".out_proj",
        .feed_forward = ""};
}

}  // namespace

Network::Network(const Checkpoint& checkpoint, const Config& config, Compute& compute,
                 const Cancellation& cancellation)
    : config_(config),
      compute_(compute),
      cache_(compute.precision() == Precision::int8 ? checkpoint.cache() : nullptr),
      log_mel_(config.mel_bins),
      encoder_(checkpoint, config, compute, cancellation),
      decoder_(checkpoint, decoder_design(checkpoint, config), compute, cancellation) {}

ConstMatrixView Network::features(std::span<const float> clip, Context& context) const {
    return log_mel(clip, 2 * config_.encoder.positions, context);
}

MatrixView Network::log_mel(std::span<const float> clip, std::size_t frames,
                            Context& context) const {
    const StageScope stage(Stage::features);
    const auto window = static_cast<std::size_t>(config_.window());
    const MatrixView rows = context.scratch<MatrixScratch>().shaped(frames, config_.mel_bins);
    compute_.for_row_blocks(frames, [&](std::size_t first, std::size_t count) {
        log_mel_.analyse(clip, window, first, rows.slice_rows(first, count).flat());
    });
    WhisperLogMel::normalise(rows.flat());
    return rows;
}

std::string Network::silence_entry(std::string_view part) const {
    return fmt::format("{} silence {} {}x{} {}x{}", compute_.kernels().name, part,
                       config_.encoder.layers, config_.encoder.attention.heads,
                       config_.decoder.layers, config_.decoder.attention.heads);
}

bool Network::open_silence() const {
    if (!cache_) return false;
    const StageScope stage(Stage::loading);
    auto in_encoder = cache_->open(silence_entry("encoder"));
    auto projected = cache_->open(silence_entry("cross"));
    if (!in_encoder || !projected) return false;
    silence_.emplace(
        Silence{FrozenCache(std::move(*in_encoder)), FrozenCache(std::move(*projected))});
    return true;
}

const Network::Silence& Network::silence(const Cancellation& cancellation) const {
    const std::scoped_lock lock(silence_mutex_);
    if (silence_ || open_silence()) return *silence_;

    Context context(cancellation, Observer::nobody());  // It must not give way with the lock held.
    const MatrixView frames =
        context.scratch<MatrixScratch>().shaped(2 * config_.encoder.positions, config_.mel_bins);
    std::ranges::fill(frames.flat(), padding_level);
    KeyValueCache in_encoder = encoder_.make_memory();
    KeyValueCache projected = project(encoder_.encode_and_keep(frames, in_encoder, context));
    if (cache_) {
        cache_->keep(silence_entry("encoder"), in_encoder.bytes());
        cache_->keep(silence_entry("cross"), projected.bytes());
    }
    if (open_silence()) return *silence_;
    return silence_.emplace(
        Silence{FrozenCache(std::move(in_encoder)), FrozenCache(std::move(projected))});
}

KeyValueCache Network::encode_quickly(std::span<const float> clip, Context& context) const {
    const std::size_t positions =
        round_up(clip.size() / samples_per_position + margin_positions, panel_width);
    if (positions >= config_.encoder.positions)
        return project(encode(features(clip, context), context));

    const auto& [in_encoder, projected] = silence(context.cancellation());
    const MatrixView frames = log_mel(clip, 2 * positions, context);
    // Padding lies 80 dB under the clip's peak. This gain makes it the padding that was encoded.
    const float gain = padding_level - frames.flat().back();
    for (float& value : frames.flat()) value += gain;
    return decoder_.projector().project(encoder_.encode_start(frames, in_encoder, context).view(),
                                        projected, config_.encoder.positions);
}

}  // namespace earful::whisper
