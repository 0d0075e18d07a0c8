#include "models/whisper/greedy_search.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "models/whisper/token_rules.h"

namespace earful::whisper {

GreedySearch::GreedySearch(const DecodeRequest& request, const Vocabulary& vocabulary,
                           const Config& config, KeyValueCache past, Memory source)
    : control_(&vocabulary.control()),
      grammar_(request.one_phrase ? Grammar::plain : Grammar::timed),
      past_(std::move(past)),
      source_(source),
      tokens_(vocabulary.prompt(request)),
      prompt_size_(tokens_.size()),
      forced_(request.prefix.size()),
      limit_(config.decoder.positions),
      accepted_(prompt_size_ + forced_),
      temperature_(request.temperature),
      random_(request.seed),
      probabilities_(forced_, 1.0F) {
    tokens_.insert(tokens_.end(), request.prefix.begin(), request.prefix.end());
    tokens_.insert(tokens_.end(), request.draft.begin(), request.draft.end());
    if (accepted_ >= limit_) throw std::length_error("the prefix leaves no room to decode");
    if (*std::max_element(tokens_.begin(), tokens_.end()) >= config.vocabulary_size) {
        throw std::out_of_range("a prefix or draft token is outside the vocabulary");
    }
    if (request.most_tokens) {
        limit_ = accepted_ + std::clamp<std::size_t>(*request.most_tokens, 1, limit_ - accepted_);
    }
    tokens_.resize(std::min(tokens_.size(), limit_ - 1));
    if (request.time_words) {
        queries_ = query_storage_.shaped(limit_, config.decoder.layers * config.width);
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
    // Distributions differ between standard libraries; the generator's own bits do not.
    return candidates.sample(temperature_, static_cast<double>(random_() >> 11U) * 0x1p-53);
}

float GreedySearch::confidence() const {
    double total = 0;
    double count = 0;
    for (std::size_t i = forced_; i < probabilities_.size(); ++i) {
        if (control_->is_timestamp(generated()[i])) continue;
        total += std::log(probabilities_[i]);
        ++count;
    }
    return count == 0 ? 1.0F : static_cast<float>(std::exp(total / count));
}

DecoderInput GreedySearch::next_input() {
    return {std::span(tokens_).subspan(cached_),
            cached_,
            tokens_.size() - accepted_ + 1,
            &past_,
            source_,
            queries_};
}

void GreedySearch::advance(MatrixView logits, const Kernels& kernels) {
    for (std::size_t row = 0;; ++row) {
        const Token choice = choose({logits.row(row), generated(), grammar_, *control_, kernels});
        ended_ = choice == control_->end;
        if (ended_) return;
        probabilities_.push_back(
            control_->is_timestamp(choice)
                ? 1.0F
                : text_probability(logits.row(row), choice, *control_, kernels));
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

}  // namespace earful::whisper
