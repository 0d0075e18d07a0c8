#include "models/speech/qwen3_asr/qwen3_asr.h"

#include "models/decoding/search_batch.h"
#include "models/decoding/words.h"
#include "models/family.h"
#include "models/speech/qwen3_asr/network.h"
#include "models/speech/qwen3_asr/vocabulary.h"

namespace earful::qwen3_asr {
namespace {

/// Each costs as much as 80 ms of audio, in every clip.
constexpr std::size_t most_hint_tokens = 512;
/// After the prompt. It is far more than can be said in a clip.
constexpr std::size_t most_text_tokens = 1536;
/// A clip of full length, with its audio, when the model loops until it is cut off. Most need half.
constexpr std::size_t most_positions = 1216;
constexpr std::size_t most_cache_bytes = std::size_t{704} << 20U;

struct Description {
    Description(ModelFiles& files, const Settings& settings)
        : config(settings), vocabulary(files, config.vocabulary_size) {
        capabilities.longest_clip = longest_clip;
        for (const auto& [code, token] : vocabulary.languages())
            capabilities.languages.push_back(code);
        capabilities.detects_language = true;
        capabilities.takes_hints = true;
        capabilities.searches_beams = true;
        capabilities.longest_prefix = 768;
    }

    std::vector<Token> encode_hints(std::string_view text) const {
        return within_hint_limit(vocabulary.tokenizer().encoder.encode(text), most_hint_tokens);
    }

    Config config;
    Vocabulary vocabulary;
    Capabilities capabilities;
};

/// Audio, and the decoder's keys and values for the prompt that holds it. When the clip grows, its
/// finished windows keep both their embeddings and their keys and values.
class Clip final : public SearchedClip {
public:
    Clip(const Network& network, const Vocabulary& vocabulary)
        : SearchedClip(longest_clip, network.decoder, network.compute),
          network_(network),
          vocabulary_(vocabulary),
          past_(std::make_shared<KeyValueCache>(network.decoder.make_past())) {}

    ClipTensors tensors(Context& context) override {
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

    SearchStart start_search(const DecodeRequest& request, Context& context) override {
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

    Recognition read(const GreedySearch& search, bool with_words) const override {
        return read_plain_text(search, with_words, length(), vocabulary_.tokenizer().table);
    }

private:
    void on_growth() override { forget_scores(); }
    /// Leaves the whole of `prompt_` in `past_`.
    PromptScores score_prompt(Context& context) override {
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

    const Network& network_;
    const Vocabulary& vocabulary_;
    std::vector<Token> hints_;
    AudioEmbeddings embeddings_;
    Prompt prompt_;
    std::shared_ptr<KeyValueCache> past_;  ///< A search writes only after `prompt_`.
    std::size_t cached_ = 0;
};

std::optional<LinearSource> output_source(const Checkpoint& checkpoint, const Config& config) {
    const std::string name = config.is_original ? "thinker.lm_head" : "lm_head";
    if (config.tied_embedding || !checkpoint.contains(name + ".weight")) return std::nullopt;
    return linear_source(checkpoint, name, config.vocabulary_size, config.decoder.width,
                         Bias::absent);
}

class Qwen3Asr final : public SpeechModel {
public:
    Qwen3Asr(std::shared_ptr<const Description> description, const Checkpoint& checkpoint,
             Compute& compute, const Cancellation& cancellation)
        : description_(std::move(description)),
          network_(checkpoint, description_->config,
                   output_source(checkpoint, description_->config), compute, cancellation) {}

    std::unique_ptr<ClipStream> open_clip() const override {
        return std::make_unique<Clip>(network_, description_->vocabulary);
    }
    std::unique_ptr<DecodeBatch> open_batch() const override {
        const Config& config = network_.config;
        const std::size_t bytes_per_clip =
            most_positions * KeyValueCache::bytes_per_frame(config.decoder.layers,
                                                            config.key_value_shape,
                                                            CacheUse::decoding, network_.compute);
        return std::make_unique<SearchBatch>(
            network_.decoder, network_.compute,
            SearchBatch::clips_within(most_cache_bytes, bytes_per_clip));
    }

private:
    std::shared_ptr<const Description> description_;
    Network network_;
};

}  // namespace

std::unique_ptr<SpeechModelSource> open(std::unique_ptr<ModelFiles> files,
                                        const Settings& settings) {
    return std::make_unique<FamilySource<Description, Qwen3Asr>>(std::move(files), settings);
}

}  // namespace earful::qwen3_asr
