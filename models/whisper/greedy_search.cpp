#include "models/whisper/greedy_search.h"

#include <algorithm>
#include <stdexcept>

#include "models/whisper/token_rules.h"

namespace earful::whisper {

GreedySearch::GreedySearch(const DecodeRequest& request, const Vocabulary& vocabulary,
                           const Config& config, KeyValueCache past, Memory source)
    : control_(&vocabulary.control()),
      past_(std::move(past)),
      source_(source),
      tokens_(vocabulary.prompt(request.language, request.task)),
      prompt_size_(tokens_.size()),
      limit_(config.decoder.positions),
      accepted_(prompt_size_ + request.prefix.size()) {
    tokens_.insert(tokens_.end(), request.prefix.begin(), request.prefix.end());
    tokens_.insert(tokens_.end(), request.draft.begin(), request.draft.end());
    if (accepted_ >= limit_) throw std::length_error("the prefix leaves no room to decode");
    if (*std::max_element(tokens_.begin(), tokens_.end()) >= config.vocabulary_size) {
        throw std::out_of_range("a prefix or draft token is outside the vocabulary");
    }
    tokens_.resize(std::min(tokens_.size(), limit_ - 1));
}

DecoderInput GreedySearch::next_input() {
    return {std::span(tokens_).subspan(cached_), cached_, tokens_.size() - accepted_ + 1, &past_,
            source_};
}

void GreedySearch::advance(MatrixView logits, const Kernels& kernels) {
    for (std::size_t row = 0;; ++row) {
        const Token choice = choose_token(logits.row(row), generated(), *control_, kernels);
        ended_ = choice == control_->end;
        if (ended_) return;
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
