#include "models/whisper/token_rules.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "support/error.h"

namespace earful::whisper {
namespace {

constexpr float impossible = -std::numeric_limits<float>::infinity();

/// The logits still in the running: the grammar only ever narrows these two ranges.
struct Candidates {
    std::span<float> words;  ///< Text, then the end token.
    std::span<float> times;
};

Candidates allowed_after(std::span<const Token> generated, std::span<float> logits, Grammar grammar,
                         const ControlTokens& control) {
    const auto words = logits.first(control.end + 1);
    if (grammar == Grammar::plain) return {words, {}};
    const auto times = logits.subspan(control.first_timestamp);
    if (generated.empty()) {
        return {{}, times.first(std::min(times.size() - 1, control.latest_first_timestamp) + 1)};
    }
    const auto is_time = [&](Token token) { return control.is_timestamp(token); };
    const auto latest = std::find_if(generated.rbegin(), generated.rend(), is_time);
    if (latest == generated.rend()) return {words, times};

    const std::size_t now = *latest - control.first_timestamp;
    if (latest != generated.rbegin()) return {words, times.subspan(now + 1)};  // Within a phrase.
    const bool phrase_opened = generated.size() == 1 || is_time(*std::next(latest));
    if (phrase_opened) return {words, {}};
    return {words.last(1), times.subspan(now)};
}

}  // namespace

Token choose_token(std::span<float> logits, std::span<const Token> generated, Grammar grammar,
                   const ControlTokens& control, const Kernels& kernels) {
    for (const Token token : control.suppressed) logits[token] = impossible;
    const auto [words, times] = allowed_after(generated, logits, grammar, control);
    const float best_word = kernels.maximum(words.data(), words.size());
    const float best_time = kernels.maximum(times.data(), times.size());

    // A time's probability is spread over its neighbours, so all times together compete with the
    // best single word.
    const bool time_wins =
        !times.empty() &&
        best_time + std::log(kernels.sum_exp(times.data(), times.size(), best_time)) > best_word;
    const auto winners = time_wins ? times : words;
    const auto winner =
        std::find(winners.begin(), winners.end(), time_wins ? best_time : best_word);
    if (winner == winners.end() || !std::isfinite(*winner)) {
        fail("the model's output is not numbers, so its weights are damaged; download it again");
    }
    return static_cast<Token>(&*winner - logits.data());
}

float text_probability(std::span<const float> logits, Token token, const ControlTokens& control,
                       const Kernels& kernels) {
    const std::size_t count = control.end + 1;
    const float best = kernels.maximum(logits.data(), count);
    return std::exp(logits[token] - best) / kernels.sum_exp(logits.data(), count, best);
}

}  // namespace earful::whisper
