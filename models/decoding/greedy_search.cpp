#include "models/decoding/greedy_search.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace earful {

GreedySearch::GreedySearch(const DecodeRequest& request, SearchStart start)
    : rules_(start.rules),
      past_(std::move(start.past)),
      source_(start.source),
      tokens_(std::move(start.prompt)),
      prompt_size_(tokens_.size()),
      forced_(request.prefix.size()),
      limit_(start.positions),
      accepted_(prompt_size_ + forced_),
      cached_(start.cached),
      temperature_(temperature_step * static_cast<float>(request.variation.boldness)),
      random_(request.variation.seed),
      probabilities_(forced_, 1.0F),
      alignment_heads_(start.alignment_heads) {
    tokens_.insert(tokens_.end(), request.prefix.begin(), request.prefix.end());
    tokens_.insert(tokens_.end(), request.draft.begin(), request.draft.end());
    if (accepted_ >= limit_) throw std::length_error("the prefix leaves no room to decode");
    if (*std::ranges::max_element(tokens_) >= start.vocabulary_size) {
        throw std::out_of_range("a prefix or draft token is outside the vocabulary");
    }
    if (request.most_tokens) {
        limit_ = accepted_ + std::clamp<std::size_t>(*request.most_tokens, 1, limit_ - accepted_);
    }
    tokens_.resize(std::min(tokens_.size(), limit_ - 1));
    if (!alignment_heads_.empty()) {
        queries_ =
            query_storage_.shaped(limit_, alignment_heads_.size() * past_->shape().head_size);
    }
}

void GreedySearch::dictate(std::span<const Token> tokens) {
    dictated_.assign(tokens.begin(), tokens.end());
    tokens_.resize(accepted_);
    tokens_.insert(tokens_.end(), tokens.begin(), tokens.end() - 1);
}

Token GreedySearch::choose(const Candidates& candidates) {
    if (!dictated_.empty()) return dictated_[generated().size() - forced_];
    if (temperature_ <= 0) return candidates.likeliest();

    return candidates.sample(temperature_, uniform_from(random_()));
}

float GreedySearch::confidence() const {
    double total = 0;
    double count = 0;
    for (std::size_t i = forced_; i < probabilities_.size(); ++i) {
        if (rules_->is_time(generated()[i])) continue;
        total += std::log(probabilities_[i]);
        ++count;
    }
    return count == 0 ? 1.0F : static_cast<float>(std::exp(total / count));
}

DecoderInput GreedySearch::next_input() {
    return {std::span(tokens_).subspan(cached_),
            cached_,
            tokens_.size() - accepted_ + 1,
            past_.get(),
            source_,
            alignment_heads_,
            queries_};
}

void GreedySearch::advance(MatrixView logits, const Kernels& kernels) {
    for (std::size_t row = 0;; ++row) {
        const Token choice = choose({logits.row(row), generated(), *rules_, kernels});
        ended_ = rules_->is_end(choice);
        if (ended_) return;
        probabilities_.push_back(rules_->is_time(choice)
                                     ? 1.0F
                                     : text_probability(logits.row(row), choice, *rules_, kernels));
        if (accepted_ < tokens_.size() && tokens_[accepted_] == choice) {
            ++accepted_;
            continue;
        }
        cached_ = accepted_;  // What the rejected draft left in `past_` will be overwritten.
        tokens_.resize(accepted_++);
        tokens_.push_back(choice);
        return;
    }
}

}  // namespace earful
