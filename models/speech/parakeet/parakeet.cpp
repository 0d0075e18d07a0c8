#include "models/speech/parakeet/parakeet.h"

#include <cmath>

#include "models/decoding/clip_tensors.h"
#include "models/decoding/words.h"
#include "models/family.h"
#include "models/speech/conformer/encoder.h"
#include "models/speech/parakeet/search.h"
#include "models/speech/parakeet/word_edges.h"
#include "support/alphabet.h"
#include "support/pattern.h"
#include "support/profile.h"
#include "support/text.h"

namespace earful::parakeet {
namespace {

struct Description {
    Description(ModelFiles& files, const Settings& settings)
        : config(settings),
          table(files, TokenTable::Spelling::sentence_piece, config.vocabulary_size) {
        capabilities.longest_clip = conformer::longest_clip;
        capabilities.languages = {"en"};
        if (table.added().contains("<|de|>"))
            capabilities.languages = conformer::granary_languages();
        capabilities.takes_language = false;
        capabilities.times_words = true;
        capabilities.grows_cheaply = true;
        capabilities.takes_hints = true;
        capabilities.longest_prefix = 256;
        for (Token token = 0; token < table.size(); ++token)
            pieces.push_back(TermTree::folded(valid_utf8(table.bytes({&token, 1}))));
    }

    Config config;
    TokenTable table;
    Capabilities capabilities;
    std::vector<std::string> pieces;  ///< Each token's text, as a TermTree takes it.
};

struct Network {
    conformer::Encoder encoder;
    Transducer transducer;
    std::unique_ptr<WordEdges> edges;  ///< May be null.
    const Kernels& kernels;
};

float mean_probability(std::span<const float> probabilities) {
    double total = 0;
    for (const float probability : probabilities) total += std::log(probability);
    return static_cast<float>(
        std::exp(total / static_cast<double>(std::max<std::size_t>(1, probabilities.size()))));
}

/// A term that was boosted takes the capitals that it was given with, if it has both cases.
void spell_as_hinted(const Path::Hinted& hinted, std::vector<Word>& words) {
    static const Pattern both_cases(R"(\p{Lu}.*\p{Ll}|\p{Ll}.*\p{Lu})");
    if (!both_cases.is_in(hinted.term)) return;
    const std::vector<std::string> parts = split(hinted.term, ' ');
    auto part = parts.begin();
    for (std::size_t at = 0; Word & word : words) {
        const std::size_t first = std::exchange(at, at + word.tokens.size());
        if (first < hinted.first || first >= hinted.last || part == parts.end()) continue;
        if (TermTree::folded(valid_utf8(word.text.substr(1, part->size()))) ==
            TermTree::folded(*part))
            word.text.replace(1, part->size(), *part);
        ++part;
    }
}

/// As one phrase.
Recognition read_path(const Path& path, Detail detail, Samples length, const TokenTable& table) {
    TimedTokens timed{{}, path.probabilities};
    for (const Interval time : path.times) {
        timed.times.push_back(std::min(time.start, length));
        timed.ends.push_back(std::min(time.end, length));
    }
    Recognition result{
        path.tokens, {}, std::nullopt, path.cut_off, mean_probability(path.probabilities)};
    if (auto phrase = read_phrase(path.tokens, 0, path.tokens.size(), {0, length},
                                  detail == Detail::words ? &timed : nullptr, table)) {
        for (const Path::Hinted& hinted : path.hinted) spell_as_hinted(hinted, phrase->words);
        if (!phrase->words.empty()) phrase->text = text_of(phrase->words);
        result.phrases.push_back(*std::move(phrase));
    }
    return result;
}

std::vector<Token> tokens_foreign_to(const std::string& language, const TokenTable& table) {
    std::vector<Token> foreign;
    for (Token token = 0; token < table.size(); ++token) {
        if (!is_in_script_of(valid_utf8(table.bytes({&token, 1})), language))
            foreign.push_back(token);
    }
    return foreign;
}

/// Audio, and the frames made from it on first need.
class Clip final : public ClipStream {
public:
    Clip(const Description& description, const Network& network)
        : ClipStream(conformer::longest_clip), description_(description), network_(network) {}

    ClipTensors tensors(Context& context) override {
        const ConstMatrixView states = network_.encoder.encode(audio(), context);
        return {{matrix_tensor("features", network_.encoder.features(audio(), context)),
                 matrix_tensor("encoder", states)},
                {}};
    }

    Recognition decode(const DecodeRequest& request, Context& context) override {
        const StageScope stage(Stage::transducer);
        if (!is_encoded_) encode(request.circumstances.goes_on, context);
        const ConstMatrixView frames(frames_, description_.config.width);
        if (!settled_) settled_ = start_search({}, request);
        settled_->walk(frames, past_.frames, request.most_tokens);
        Search search = *settled_;
        search.walk(frames, frames.rows(), request.most_tokens);
        // It cannot be told a language, but it can be kept to that language's letters.
        const TokenTable& table = description_.table;
        if (!is_written_as(valid_utf8(table.bytes(search.path().tokens)), request.language)) {
            search = start_search(tokens_foreign_to(request.language, table), request);
            search.walk(frames, frames.rows(), request.most_tokens);
        }
        Recognition result = read_path(search.path(), request.detail, length(), table);
        if (network_.edges && !result.phrases.empty())
            network_.edges->correct(result.phrases.front().words, summary_, length());
        return result;
    }

    /// A clip that goes on is exact only the first time: from then on, only its end is encoded.
    void encode(bool goes_on, Context& context) {
        constexpr std::size_t open_frames = 20;  // 1.6 s, which all earlier frames have heard.
        if (past_.frames == 0) settled_.reset();
        frames_.resize(past_.frames * description_.config.width);
        summary_.resize(network_.edges ? past_.frames * WordEdges::summary_width : 0);
        const conformer::Encoder::Tap tap{
            network_.edges ? WordEdges::blocks : 0, [this](ConstMatrixView states) {
                std::ranges::copy(network_.edges->summarise(states), std::back_inserter(summary_));
            }};
        const std::vector<float> fresh = network_.transducer.project(
            goes_on || past_.frames > 0
                ? network_.encoder.encode_after(past_, open_frames, audio(), context, tap)
                : network_.encoder.encode(audio(), context, tap));
        frames_.insert(frames_.end(), fresh.begin(), fresh.end());
        is_encoded_ = true;
    }

private:
    void on_growth() override { is_encoded_ = false; }

    Search start_search(std::vector<Token> suppressed, const DecodeRequest& request) const {
        return {{network_.transducer, description_.config, network_.kernels, std::move(suppressed)},
                request.terms ? std::optional(Booster(request.terms, description_.pieces))
                              : std::nullopt};
    }

    const Description& description_;
    const Network& network_;
    std::vector<float> frames_;
    std::vector<float> summary_;  ///< For the edges of words.
    bool is_encoded_ = false;
    conformer::Encoder::Past past_;
    std::optional<Search> settled_;  ///< Has walked through that past.
};

/// The search is a few hundredths of the work, so clips gain nothing from a batch.
class Parakeet final : public SpeechModel {
public:
    Parakeet(std::shared_ptr<const Description> description, const Checkpoint& checkpoint,
             Compute& compute, const Cancellation& cancellation)
        : description_(std::move(description)),
          network_{{checkpoint, "encoder", description_->config.encoder, compute, cancellation},
                   {checkpoint, description_->config, compute},
                   WordEdges::for_checkpoint(checkpoint, description_->config, compute),
                   compute.kernels()} {}

    std::unique_ptr<ClipStream> open_clip() const override {
        return std::make_unique<Clip>(*description_, network_);
    }
    std::unique_ptr<ClipStream> open_encoded_clip(std::span<const float> audio,
                                                  Context& context) const override {
        const StageScope stage(Stage::transducer);
        auto clip = std::make_unique<Clip>(*description_, network_);
        clip->append(audio);
        clip->encode(false, context);
        return clip;
    }

private:
    std::shared_ptr<const Description> description_;
    Network network_;
};

}  // namespace

std::unique_ptr<SpeechModelSource> open(std::unique_ptr<ModelFiles> files,
                                        const Settings& settings) {
    return std::make_unique<FamilySource<Description, Parakeet>>(std::move(files), settings);
}

}  // namespace earful::parakeet
