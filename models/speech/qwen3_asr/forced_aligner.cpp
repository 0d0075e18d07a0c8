#include "models/speech/qwen3_asr/forced_aligner.h"

#include <algorithm>

#include "models/speech/qwen3_asr/network.h"
#include "models/speech/qwen3_asr/vocabulary.h"
#include "support/text.h"

namespace earful::qwen3_asr {
namespace {

constexpr Samples samples_per_class = milliseconds(80);

LinearSource classifier_source(const Checkpoint& checkpoint, const Config& config) {
    const std::string name = config.is_original ? "thinker.lm_head" : "score";
    return linear_source(checkpoint, name, checkpoint.shape(name + ".weight", 2).front(),
                         config.decoder.width,
                         checkpoint.contains(name + ".bias") ? Bias::present : Bias::absent);
}

struct AlignerDescription {
    AlignerDescription(ModelFiles& files, const Settings& settings)
        : config(settings),
          tokenizer(files, config.vocabulary_size),
          timestamp(tokenizer.table.control("<timestamp>")) {}

    Config config;
    Tokenizer tokenizer;
    Token timestamp;
};

class ForcedAligner final : public Aligner {
public:
    ForcedAligner(std::shared_ptr<const AlignerDescription> description,
                  const Checkpoint& checkpoint, Compute& compute, const Cancellation& cancellation)
        : description_(std::move(description)),
          network_(checkpoint, description_->config,
                   classifier_source(checkpoint, description_->config), compute, cancellation) {}

    void align(std::span<const float> clip, std::span<Word> words,
               Context& context) const override {
        std::vector<Token> text;  // Each unit, and two slots for its start and its end.
        std::vector<std::size_t> slots_before{0};
        for (const Word& word : words) {
            const auto units = alignment_units(word.text);
            for (const std::string& unit : units) {
                std::ranges::copy(description_->tokenizer.encoder.encode(unit),
                                  std::back_inserter(text));
                text.insert(text.end(), 2, description_->timestamp);
            }
            slots_before.push_back(slots_before.back() + 2 * units.size());
        }
        std::vector<Samples> times = fill_slots(clip, text, context);
        mend_order(times);
        for (Samples& time : times) time = std::min<Samples>(time, std::ssize(clip));
        for (std::size_t i = 0; i < words.size(); ++i) {
            const std::size_t first = slots_before[i];
            const std::size_t last = slots_before[i + 1];
            const Samples end = last > 0 ? times[last - 1] : 0;
            words[i].time = {first < last ? times[first] : end, end};
        }
    }

private:
    std::vector<Samples> fill_slots(std::span<const float> clip, std::span<const Token> text,
                                    Context& context) const {
        if (text.empty()) return {};
        AudioEmbeddings embeddings;
        embeddings.update(network_, clip, context);
        Prompt prompt;
        description_->tokenizer.append_audio(prompt, embeddings.rows().rows());
        prompt.append(text);
        KeyValueCache past = network_.decoder.make_past();
        const MatrixView logits = network_.decoder.decode(
            {prompt.tokens, 0, text.size(), &past}, prompt.first_audio, embeddings.rows(), context);
        std::vector<Samples> times;
        for (std::size_t i = 0; i < text.size(); ++i) {
            if (text[i] != description_->timestamp) continue;
            const auto row = logits.row(i);
            times.push_back((std::ranges::max_element(row) - row.begin()) * samples_per_class);
        }
        return times;
    }

    std::shared_ptr<const AlignerDescription> description_;
    Network network_;
};

class Source final : public AlignerSource {
public:
    Source(std::unique_ptr<ModelFiles> found, const Settings& settings)
        : AlignerSource(std::move(found)),
          description_(std::make_shared<AlignerDescription>(files(), settings)) {}

    std::vector<std::string> languages() const override {
        return split("de en es fr it ja ko pt ru yue zh", ' ');
    }
    std::size_t parameters() const override { return description_->config.parameters(); }
    std::unique_ptr<const Aligner> load(Compute& compute,
                                        const Cancellation& cancellation) override {
        return std::make_unique<ForcedAligner>(description_, fetch(), compute, cancellation);
    }

private:
    std::shared_ptr<const AlignerDescription> description_;
};

/// The indices of the longest subsequence that never falls; of several, the earliest.
std::vector<std::size_t> longest_rising(std::span<const Samples> times) {
    std::vector<std::size_t> lengths(times.size(), 1);
    std::vector<std::size_t> previous(times.size());
    for (std::size_t i = 0; i < times.size(); ++i) {
        for (std::size_t j = 0; j < i; ++j) {
            if (times[j] > times[i] || lengths[j] < lengths[i]) continue;
            lengths[i] = lengths[j] + 1;
            previous[i] = j;
        }
    }
    auto at = static_cast<std::size_t>(std::ranges::max_element(lengths) - lengths.begin());
    std::vector<std::size_t> kept(lengths[at]);
    for (auto place = kept.rbegin(); place != kept.rend(); ++place, at = previous[at]) *place = at;
    return kept;
}

}  // namespace

bool is_aligner(const Settings& settings) {
    return settings.has("id2label") || (settings.has("thinker_config") &&
                                        settings.section("thinker_config").has("classify_num"));
}

std::unique_ptr<AlignerSource> open_aligner(std::unique_ptr<ModelFiles> files,
                                            const Settings& settings) {
    return std::make_unique<Source>(std::move(files), settings);
}

std::vector<std::string> alignment_units(std::string_view word) {
    std::vector<std::string> units(1);
    for (const std::string_view character : characters_of(word)) {
        if (is_ideograph(character)) {
            units.insert(units.end(), {std::string(character), ""});
        } else if (character == " ") {
            units.emplace_back();
        } else if (character == "'" || is_letter_or_digit(character)) {
            units.back() += character;
        }
    }
    std::erase(units, "");
    return units;
}

void mend_order(std::span<Samples> times) {
    if (times.empty()) return;
    const auto kept = longest_rising(times);
    std::ranges::fill(times.first(kept.front()), times[kept.front()]);
    std::ranges::fill(times.subspan(kept.back() + 1), times[kept.back()]);
    for (std::size_t k = 1; k < kept.size(); ++k) {
        const auto between = times.subspan(kept[k - 1], kept[k] - kept[k - 1] + 1);
        const Samples steps = std::ssize(between) - 1;
        const Samples low = between.front();
        const Samples high = between.back();
        for (Samples step = 0; Samples & time : between) {
            const Samples nearer = 2 * step <= steps ? low : high;
            time = steps <= 3 ? nearer : low + (high - low) * step / steps;
            ++step;
        }
    }
}

}  // namespace earful::qwen3_asr
