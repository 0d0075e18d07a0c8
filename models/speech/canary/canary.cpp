#include "models/speech/canary/canary.h"

#include "models/decoding/search_batch.h"
#include "models/decoding/words.h"
#include "models/family.h"
#include "models/speech/canary/network.h"
#include "models/speech/canary/vocabulary.h"

namespace earful::canary {
namespace {

/// What a clip of full length mostly needs.
constexpr std::size_t usual_tokens = 192;
constexpr std::size_t most_cache_bytes = std::size_t{320} << 20U;

struct Description {
    Description(ModelFiles& files, const Settings& settings)
        : config(settings), vocabulary(files, config.vocabulary_size) {
        capabilities.longest_clip = conformer::longest_clip;
        capabilities.languages = conformer::granary_languages();
        capabilities.detects_language = true;
        capabilities.translates = true;
        capabilities.searches_beams = true;
        capabilities.longest_prefix = config.positions / 2;
    }

    Config config;
    Vocabulary vocabulary;
    Capabilities capabilities;
};

/// Audio, and the cross-attention keys and values made from it on first need.
class Clip final : public SearchedClip {
public:
    Clip(const Description& description, const Network& network, Compute& compute)
        : SearchedClip(conformer::longest_clip, network.decoder, compute),
          config_(description.config),
          vocabulary_(description.vocabulary),
          network_(network) {}

    /// Its token for that says nothing.
    std::optional<float> silence_probability(Context& /*context*/) override { return std::nullopt; }
    ClipTensors tensors(Context& context) override {
        const ConstMatrixView states = network_.encoder.encode(audio(), context);
        ClipTensors result{{matrix_tensor("features", network_.encoder.features(audio(), context)),
                            matrix_tensor("encoder", states)},
                           {}};
        add_cross_attention(result, network_.decoder.projector().project(states), states.rows());
        return result;
    }

    SearchStart start_search(const DecodeRequest& request, Context& context) override {
        return {.rules = &vocabulary_.rules,
                .prompt = vocabulary_.prompt(request),
                .past = std::make_shared<KeyValueCache>(network_.decoder.make_past(panel_width)),
                .positions = config_.positions,
                .vocabulary_size = config_.vocabulary_size,
                .source = encoded(context)};
    }
    Recognition read(const GreedySearch& search, bool with_words) const override {
        return read_plain_text(search, with_words, length(), vocabulary_.table);
    }

private:
    void on_growth() override {
        source_.reset();
        forget_scores();
    }

    Memory encoded(Context& context) {
        if (!source_) {
            const ConstMatrixView states = network_.encoder.encode(audio(), context);
            source_ = network_.decoder.projector().project(states);
            frames_ = states.rows();
        }
        return {&*source_, frames_};
    }

    PromptScores score_prompt(Context& context) override {
        KeyValueCache past = network_.decoder.make_past(panel_width);
        const DecoderInput input{vocabulary_.before_languages, 0, 1, &past, encoded(context)};
        return {network_.decoder.decode({&input, 1}, context).row(0), vocabulary_.languages,
                vocabulary_.no_speech, kernels()};
    }

    const Config& config_;
    const Vocabulary& vocabulary_;
    const Network& network_;
    std::optional<KeyValueCache> source_;
    std::size_t frames_ = 0;
};

class Canary final : public SpeechModel {
public:
    Canary(std::shared_ptr<const Description> description, const Checkpoint& checkpoint,
           Compute& compute, const Cancellation& cancellation)
        : description_(std::move(description)),
          compute_(compute),
          network_(checkpoint, description_->config, compute, cancellation) {}

    std::unique_ptr<ClipStream> open_clip() const override {
        return std::make_unique<Clip>(*description_, network_, compute_);
    }
    std::unique_ptr<DecodeBatch> open_batch() const override {
        const StackConfig& decoder = description_->config.decoder;
        // At most: the audio's frames are narrower than the tokens' in int8.
        const std::size_t bytes_per_clip =
            (conformer::longest_clip / conformer::samples_per_state + usual_tokens) *
            KeyValueCache::bytes_per_frame(decoder.layers, decoder.attention, CacheUse::decoding,
                                           compute_);
        return std::make_unique<SearchBatch>(
            network_.decoder, compute_,
            SearchBatch::clips_within(most_cache_bytes, bytes_per_clip));
    }

private:
    std::shared_ptr<const Description> description_;
    Compute& compute_;
    Network network_;
};

}  // namespace

std::unique_ptr<SpeechModelSource> open(std::unique_ptr<ModelFiles> files,
                                        const Settings& settings) {
    return std::make_unique<FamilySource<Description, Canary>>(std::move(files), settings);
}

}  // namespace earful::canary
