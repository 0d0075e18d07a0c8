#include "models/speech/parakeet/word_edges.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "models/layers/embedded_weights.h"
#include "support/text.h"

namespace earful::parakeet {
namespace {

// tests/training/word_edges.py writes the file, and gives its layout.
constexpr std::size_t state_width = 1024;
constexpr std::size_t mixed_frames = 5;
constexpr std::size_t mixed_width = 64;
constexpr std::size_t slots_a_frame = 8;
constexpr std::array<std::uint32_t,
                     8 + (state_width + 1) * WordEdges::summary_width +
                         (mixed_frames * WordEdges::summary_width + 1) * mixed_width +
                         (mixed_width + 1) * 2 * slots_a_frame>
    edge_weights{
#include "word_edges.bin.inc"
    };

constexpr Samples slot = milliseconds(10);
/// How late the transducer starts a word, and how widely its times scatter.
constexpr Samples usual_lateness = milliseconds(50);
constexpr auto scatter = static_cast<float>(milliseconds(120));
/// As a logarithm. Without it, neighbours would be parted by a slot or two.
constexpr float cost_of_pause = 2;
constexpr float never = -std::numeric_limits<float>::infinity();

/// For each slot, the best log-probability of all edges so far, if the latest lies there.
using Scores = std::vector<float>;
/// For each slot of an edge, the slot of the edge before.
using Origins = std::vector<std::uint16_t>;

/// Moves on by one edge, which lies at least `least` slots after the one before, at a cost of
/// `apart` unless it lies in the same slot.
Origins add_edge(Scores& scores, std::span<const float> odds, Samples expected, std::size_t least,
                 float apart) {
    Scores next(scores.size(), never);
    Origins origins(scores.size());
    for (std::size_t best = 0, at = least; at < scores.size(); ++at) {
        if (scores[at - least] >= scores[best]) best = at - least;
        const bool touches = least == 0 && scores[at] >= scores[best] - apart;
        const float distance =
            static_cast<float>(static_cast<Samples>(at) * slot - expected) / scatter;
        origins[at] = static_cast<std::uint16_t>(touches ? at : best);
        next[at] =
            (touches ? scores[at] : scores[best] - apart) + odds[at] - distance * distance / 2;
    }
    scores = std::move(next);
    return origins;
}

}  // namespace

std::unique_ptr<WordEdges> WordEdges::for_checkpoint(const Checkpoint& checkpoint,
                                                     const Config& config, Compute& compute) {
    EmbeddedWeights weights(edge_weights);
    if (!weights.is_for(checkpoint.read("encoder_projector.bias", {config.width})) ||
        config.encoder.stack.width != state_width || config.encoder.stack.layers < blocks)
        return nullptr;
    return std::unique_ptr<WordEdges>(
        new WordEdges{weights.next_layer(summary_width, state_width, compute),
                      weights.next_layer(mixed_width, mixed_frames * summary_width, compute),
                      weights.next_layer(2 * slots_a_frame, mixed_width, compute)});
}

void WordEdges::correct(std::span<Word> words, std::span<const float> summary,
                        Samples length) const {
    const std::size_t frames = summary.size() / summary_width;
    std::vector<float> padded((frames + mixed_frames - 1) * summary_width);
    std::ranges::copy(summary, &padded[mixed_frames / 2 * summary_width]);
    const std::vector<float> mixed = mix_.applied(
        {padded.data(), frames, mixed_frames * summary_width, summary_width}, Activation::relu);
    const std::vector<float> logits = output_.applied({mixed, mixed_width});

    Scores scores(std::min(frames * slots_a_frame, static_cast<std::size_t>(length / slot) + 1));
    const auto log_probabilities = [&](std::size_t kind) {
        std::vector<float> odds(scores.size());
        for (std::size_t at = 0; at < odds.size(); ++at) {
            const float logit =
                logits[(at / slots_a_frame * 2 + kind) * slots_a_frame + at % slots_a_frame];
            odds[at] = std::min(logit, 0.0F) - std::log1p(std::exp(-std::abs(logit)));
        }
        return odds;
    };
    const std::vector<float> starts = log_probabilities(0);
    const std::vector<float> ends = log_probabilities(1);
    std::vector<std::array<Origins, 2>> origins;
    origins.reserve(words.size());
    for (const Word& word : words) {
        const std::size_t shortest =
            std::max<std::size_t>(3, 2 * columns_of(spoken_form(word.text)));
        origins.push_back(
            {add_edge(scores, starts, word.time.start - usual_lateness, 0, cost_of_pause),
             add_edge(scores, ends, word.time.end, shortest, 0)});
    }
    auto end = static_cast<std::size_t>(std::ranges::max_element(scores) - scores.begin());
    if (!std::isfinite(scores[end])) return;  // They are more than the clip has room for.
    for (std::size_t index = words.size(); index-- > 0;) {
        const std::size_t start = origins[index][1][end];
        Word& word = words[index];
        word.correction = {static_cast<Samples>(start) * slot - word.time.start,
                           static_cast<Samples>(end) * slot - word.time.end};
        end = origins[index][0][start];
    }
}

}  // namespace earful::parakeet
