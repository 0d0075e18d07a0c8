#include "models/speech/whisper/whisper.h"

#include "models/decoding/search_batch.h"
#include "models/family.h"
#include "models/speech/whisper/alignment.h"
#include "models/speech/whisper/network.h"
#include "models/speech/whisper/phrases.h"
#include "models/speech/whisper/vocabulary.h"

namespace earful::whisper {
namespace {

/// All that the small files say.
struct Description {
    Description(ModelFiles& files, const Settings& settings)
        : config(settings), vocabulary(files, settings, config) {
        capabilities.longest_clip = config.window();
        capabilities.detects_language = vocabulary.multilingual();
        // Turbo and the distilled models lost most of their decoders, and were then taught only to
        // transcribe. Asked to translate, they write the language that is spoken.
        capabilities.translates =
            vocabulary.multilingual() && 4 * config.decoder.layers > config.encoder.layers;
        capabilities.times_words = true;
        capabilities.takes_hints = true;
        capabilities.searches_beams = true;
        capabilities.longest_prefix = config.decoder.positions / 3;
        for (const auto& [code, token] : vocabulary.languages())
            capabilities.languages.push_back(code);
        if (!vocabulary.multilingual()) capabilities.languages = {"en"};
    }

    std::vector<Token> encode_hints(std::string_view text) const {
        return vocabulary.encode_hints(text);
    }

    Config config;
    Vocabulary vocabulary;
    Capabilities capabilities;
};

/// Audio, and the cross-attention keys and values made from it on first need.
class Clip final : public SearchedClip {
public:
    enum class Encoding : bool { exact, quick };

    Clip(const Network& network, const Vocabulary& vocabulary, Encoding encoding)
        : SearchedClip(network.config().window(), network.decoder(), network.compute()),
          network_(network),
          vocabulary_(vocabulary),
          encoding_(encoding) {}

    std::vector<LanguageScore> detect_language(Context& context) override {
        if (!vocabulary_.multilingual()) return {{"en", 1.0F}};
        return scores(context).languages;
    }

    ClipTensors tensors(Context& context) override {
        const ConstMatrixView features = network_.features(audio(), context);
        const Matrix states = network_.encode(features, context);
        ClipTensors result{
            {transposed_tensor("features", features), matrix_tensor("encoder", states.view())}, {}};
        add_cross_attention(result, network_.project(states), states.view().rows());
        return result;
    }

    SearchStart start_search(const DecodeRequest& request, Context& context) override {
        return {.rules = &vocabulary_.rules(request.detail != Detail::phrases),
                .prompt = vocabulary_.prompt(request),
                .past = std::make_shared<KeyValueCache>(network_.make_past()),
                .positions = network_.config().decoder.positions,
                .vocabulary_size = network_.config().vocabulary_size,
                .source = encoded(context),
                .alignment_heads = request.detail == Detail::words
                                       ? vocabulary_.alignment_heads()
                                       : std::span<const AlignmentHead>()};
    }

    Recognition read(const GreedySearch& search, bool with_words) const override {
        std::optional<TimedTokens> timed;
        if (with_words) {
            timed = {align_tokens(search, length(), vocabulary_, network_.compute()),
                     search.probabilities(), search.forced()};
        }
        Recognition result =
            read_phrases(search.generated(), search.ended(), length(), vocabulary_, timed);
        result.confidence = search.confidence();
        return result;
    }

private:
    void on_growth() override {
        source_.reset();  // Every encoder state depends on the whole window.
        forget_scores();
    }

    Memory encoded(Context& context) {
        if (!source_) {
            source_ = encoding_ == Encoding::quick
                          ? network_.encode_quickly(audio(), context)
                          : network_.project(
                                network_.encode(network_.features(audio(), context), context));
        }
        return {&*source_, network_.config().encoder.positions};
    }

    PromptScores score_prompt(Context& context) override {
        const Token start = vocabulary_.start();
        KeyValueCache past = network_.make_past();
        const DecoderInput input{{&start, 1}, 0, 1, &past, encoded(context)};
        return {network_.decoder().decode({&input, 1}, context).row(0), vocabulary_.languages(),
                vocabulary_.no_speech(), kernels()};
    }

    const Network& network_;
    const Vocabulary& vocabulary_;
    Encoding encoding_;

    std::optional<KeyValueCache> source_;
};

class Whisper final : public SpeechModel {
public:
    Whisper(std::shared_ptr<const Description> description, const Checkpoint& checkpoint,
            Compute& compute, const Cancellation& cancellation)
        : description_(std::move(description)),
          network_(checkpoint, description_->config, compute, cancellation) {}

    std::unique_ptr<ClipStream> open_clip() const override {
        return std::make_unique<Clip>(network_, description_->vocabulary, Clip::Encoding::exact);
    }
    std::unique_ptr<ClipStream> open_quick_clip() const override {
        return std::make_unique<Clip>(network_, description_->vocabulary, Clip::Encoding::quick);
    }
    // They cost base and small no accuracy. Larger models have not been measured.
    bool quick_clips_suffice() const override {
        constexpr std::size_t most_measured_layers = 12;
        return network_.compute().precision() == Precision::int8 &&
               network_.config().encoder.layers <= most_measured_layers;
    }
    std::unique_ptr<DecodeBatch> open_batch() const override {
        const Config& config = network_.config();
        const std::size_t bytes_per_clip =
            config.encoder.positions *
            KeyValueCache::bytes_per_frame(config.decoder.layers, config.decoder.attention,
                                           CacheUse::source, network_.compute());
        // With few cores, each further clip costs more in memory than it saves in time.
        const std::size_t least = bytes_per_clip < (16U << 20U) ? 4 : 2;
        const std::size_t worthwhile = std::max(least, network_.compute().pool().size());
        return std::make_unique<SearchBatch>(
            network_.decoder(), network_.compute(),
            std::min(worthwhile, SearchBatch::clips_within(std::size_t{1} << 30U, bytes_per_clip)));
    }

private:
    std::shared_ptr<const Description> description_;
    Network network_;
};

}  // namespace

std::unique_ptr<SpeechModelSource> open(std::unique_ptr<ModelFiles> files,
                                        const Settings& settings) {
    return std::make_unique<FamilySource<Description, Whisper>>(std::move(files), settings);
}

}  // namespace earful::whisper
