#include "models/speech/parakeet/parakeet.h"

#include <cmath>

#include "models/buffered_clip.h"
#include "models/decoding/words.h"
#include "models/family.h"
#include "models/speech/conformer/encoder.h"
#include "models/speech/parakeet/search.h"
#include "support/alphabet.h"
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
        capabilities.longest_prefix = 256;
    }

    Config config;
    TokenTable table;
    Capabilities capabilities;
};

struct Network {
    conformer::Encoder encoder;
    Transducer transducer;
    const Kernels& kernels;
};

float confidence_of(std::span<const float> probabilities) {
    double total = 0;
    for (const float probability : probabilities) total += std::log(probability);
    return static_cast<float>(
        std::exp(total / static_cast<double>(std::max<std::size_t>(1, probabilities.size()))));
}

/// Unless the request is for one phrase, each sentence is one.
Recognition read_path(const Path& path, const DecodeRequest& request, Samples length,
                      const TokenTable& table) {
    const std::span tokens = path.tokens;
    TimedTokens timed{{}, path.probabilities, request.prefix.size()};
    for (const Interval time : path.times) {
        timed.times.push_back(std::min(time.start, length));
        timed.ends.push_back(std::min(time.end, length));
    }
    Recognition result{path.tokens,
                       {},
                       std::nullopt,
                       path.cut_off,
                       confidence_of(timed.probabilities.subspan(timed.forced))};
    for (std::size_t first = 0, last = 1; last <= tokens.size(); ++last) {
        if (last < tokens.size() &&
            (request.one_phrase || !table.bytes(tokens.subspan(last, 1)).starts_with(' ') ||
             !ends_sentence(table.bytes(tokens.subspan(first, last - first)))))
            continue;
        const Interval time = request.one_phrase
                                  ? Interval{0, length}
                                  : Interval{timed.times[first], timed.ends[last - 1]};
        if (auto phrase = read_phrase(tokens, std::exchange(first, last), last, time,
                                      request.time_words ? &timed : nullptr, table))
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
class Clip final : public BufferedClip {
public:
    Clip(const Description& description, Network& network)
        : BufferedClip(conformer::longest_clip), description_(description), network_(network) {}

    std::vector<LanguageScore> detect_language(const Cancellation& /*cancellation*/) override {
        return {};
    }
    ClipTensors tensors(const Cancellation& cancellation) override {
        const ConstMatrixView states = network_.encoder.encode(audio(), cancellation);
        return {{matrix_tensor("features", network_.encoder.features()),
                 matrix_tensor("encoder", states)},
                {}};
    }

    Recognition decode(const DecodeRequest& request, const Cancellation& cancellation) {
        const StageScope stage(Stage::decoder);
        const auto search_without = [&](std::vector<Token> tokens) {
            return search(network_.transducer, description_.config, frames(cancellation), request,
                          std::move(tokens), network_.kernels);
        };
        Path path = search_without({});
        // It cannot be told a language, but it can be kept to that language's letters.
        if (!is_written_as(valid_utf8(description_.table.bytes(path.tokens)), request.language))
            path = search_without(tokens_foreign_to(request.language, description_.table));
        impose_prefix(path, request.prefix, description_.table);
        return read_path(path, request, length(), description_.table);
    }

private:
    void on_growth() override { frames_.clear(); }

    ConstMatrixView frames(const Cancellation& cancellation) {
        if (frames_.empty())
            frames_ = network_.transducer.project(network_.encoder.encode(audio(), cancellation));
        return {frames_, description_.config.width};
    }

    const Description& description_;
    Network& network_;
    std::vector<float> frames_;
};

/// The search is a few hundredths of the work, so clips gain nothing from each other.
class Batch final : public DecodeBatch {
public:
    std::size_t size() const override { return finished_.size(); }
    std::size_t capacity() const override { return 1; }
    void add(ClipStream& clip, DecodeRequest request, const Cancellation& cancellation) override {
        finished_.push_back({&clip, dynamic_cast<Clip&>(clip).decode(request, cancellation)});
    }
    std::vector<Finished> step() override { return std::exchange(finished_, {}); }

private:
    std::vector<Finished> finished_;
};

class Parakeet final : public SpeechModel {
public:
    Parakeet(std::shared_ptr<const Description> description, const Checkpoint& checkpoint,
             Compute& compute, const Cancellation& cancellation)
        : description_(std::move(description)),
          network_{{checkpoint, "encoder", description_->config.encoder, compute, cancellation},
                   {checkpoint, description_->config, compute},
                   compute.kernels()} {}

    const Capabilities& capabilities() const override { return description_->capabilities; }
    std::unique_ptr<ClipStream> open_clip() override {
        return std::make_unique<Clip>(*description_, network_);
    }
    std::unique_ptr<DecodeBatch> open_batch() override { return std::make_unique<Batch>(); }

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
