#include "models/speech/qwen3_asr/clip.h"

#include "models/decoding/words.h"

namespace earful::qwen3_asr {
namespace {

/// After the prompt. It is far more than can be said in a clip.
constexpr std::size_t most_text_tokens = 1536;

}  // namespace

Clip::Clip(const Network& network, const Vocabulary& vocabulary)
    : SearchedClip(longest_clip, network.decoder, network.compute),
      network_(network),
      vocabulary_(vocabulary),
      past_(std::make_shared<KeyValueCache>(network.decoder.make_past())) {}

PromptScores Clip::score_prompt(Context& context) {
    const std::size_t was_cached = std::exchange(cached_, 0);  // Should this be cancelled.
    const std::size_t unchanged = embeddings_.update(network_, audio(), context);
    const ConstMatrixView rows = embeddings_.rows();
    prompt_ = vocabulary_.opening(hints_, rows.rows());

    const std::size_t kept = was_cached > 0 ? unchanged : 0;  // Of the embeddings.
    const std::size_t start = was_cached > 0 ? prompt_.first_audio + kept : 0;
    const DecoderInput input{std::span(prompt_.tokens).subspan(start), start, 1, past_.get()};
    const MatrixView logits =
        network_.decoder.decode(input, prompt_.first_audio + kept - start,
                                rows.slice_rows(kept, rows.rows() - kept), context);
    cached_ = prompt_.tokens.size();
    return {logits.row(0), vocabulary_.languages(), vocabulary_.no_speech(), kernels()};
}

SearchStart Clip::start_search(const DecodeRequest& request, Context& context) {
    const std::vector<Token> naming = vocabulary_.naming(request.language);
    if (request.hints != hints_) {
        hints_ = request.hints;
        cached_ = 0;
        forget_scores();
    }
    scores(context);
    Prompt whole = prompt_;
    whole.append(naming);
    return {.rules = &vocabulary_.rules(),
            .prompt = std::move(whole.tokens),
            .past = past_,
            .cached = cached_,
            .positions = cached_ + most_text_tokens,
            .vocabulary_size = network_.config.vocabulary_size};
}

Recognition Clip::read(const GreedySearch& search, bool with_words) const {
    return read_plain_text(search, with_words, length(), vocabulary_.tokenizer().table);
}

ClipTensors Clip::tensors(Context& context) {
    const Encoder& encoder = network_.encoder;
    const Config& config = network_.config;
    std::vector<float> features = encoder.features(audio());
    const MatrixView frames(features, config.mel_bins);
    std::vector<float> states;
    for (std::size_t at = 0; at < frames.rows(); at += config.window_frames) {
        const auto window =
            frames.slice_rows(at, std::min(config.window_frames, frames.rows() - at));
        std::ranges::copy(encoder.encode(window, context).flat(), std::back_inserter(states));
    }
    const MatrixView rows(states, config.encoder.width);
    MatrixScratch scratch;
    const MatrixView embeddings = scratch.shaped(rows.rows(), config.decoder.width);
    encoder.project(rows, embeddings);
    return {{transposed_tensor("features", frames), matrix_tensor("encoder", rows),
             matrix_tensor("projected", embeddings)},
            {}};
}

}  // namespace earful::qwen3_asr
