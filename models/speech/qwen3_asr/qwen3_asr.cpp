#include "models/speech/qwen3_asr/qwen3_asr.h"

#include "models/family.h"
#include "models/speech/qwen3_asr/clip.h"

namespace earful::qwen3_asr {
namespace {

/// Each costs as much as 80 ms of audio, in every clip.
constexpr std::size_t most_hint_tokens = 512;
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
