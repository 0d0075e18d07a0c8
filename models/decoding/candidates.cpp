#include "models/decoding/candidates.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>

#include "support/error.h"

namespace earful {
namespace {

constexpr float impossible = -std::numeric_limits<float>::infinity();

[[noreturn]] void fail_not_numbers() {
    fail("the model's output is not numbers, so its weights are damaged; download it again");
}

}  // namespace

Candidates::Candidates(std::span<float> logits, std::span<const Token> generated,
                       const TokenRules& rules, const Kernels& kernels)
    : kernels_(kernels), first_(logits.data()), words_(logits.first(rules.text_tokens)) {
    for (const Token token : rules.suppressed) logits[token] = impossible;
    if (rules.grammar) std::tie(words_, times_) = rules.grammar(generated, logits);
    const float best_word = kernels.maximum(words_.data(), words_.size());
    const float best_time = kernels.maximum(times_.data(), times_.size());

    // A time's probability is spread over its neighbours, so all times together compete with the
    // best single word.
    const bool time_wins =
        !times_.empty() &&
        best_time + std::log(kernels.sum_exp(times_.data(), times_.size(), best_time)) > best_word;
    if (time_wins) words_ = {};
    highest_ = time_wins ? best_time : best_word;
    if (!std::isfinite(highest_)) fail_not_numbers();
}

Token Candidates::likeliest() const {
    for (const auto run : {words_, times_}) {
        const auto found = std::ranges::find(run, highest_);
        if (found != run.end()) return token_of(*found);
    }
    fail_not_numbers();
}

Token Candidates::sample(float temperature, double draw) const {
    constexpr std::size_t plausible = 64;
    const auto choices = best(plausible);
    std::vector<double> totals;
    totals.reserve(choices.size());
    double total = 0;
    for (const auto& [logarithm, token] : choices) {
        totals.push_back(total += std::exp((logarithm - choices.front().first) / temperature));
    }
    const auto chosen = std::lower_bound(totals.begin(), totals.end() - 1, draw * total);
    return choices[static_cast<std::size_t>(chosen - totals.begin())].second;
}

std::vector<std::pair<float, Token>> Candidates::best(std::size_t count) const {
    std::vector<std::pair<float, Token>> kept;
    float floor = impossible;
    float total = 0;
    for (const auto run : {words_, times_}) {
        if (!run.empty()) total += kernels_.sum_exp(run.data(), run.size(), highest_);
        for (const float& logit : run) {
            if (!(logit > floor)) continue;
            const auto place =
                std::ranges::find_if(kept, [&](const auto& other) { return other.first < logit; });
            kept.emplace(place, logit, token_of(logit));
            if (kept.size() > count) kept.pop_back();
            if (kept.size() == count) floor = kept.back().first;
        }
    }
    if (kept.empty() || !std::isfinite(total)) fail_not_numbers();
    for (auto& [logit, token] : kept) logit -= highest_ + std::log(total);
    return kept;
}

float text_probability(std::span<const float> logits, Token token, const TokenRules& rules,
                       const Kernels& kernels) {
    const std::size_t count = rules.text_tokens;
    const float best = kernels.maximum(logits.data(), count);
    return std::exp(logits[token] - best) / kernels.sum_exp(logits.data(), count, best);
}

}  // namespace earful
