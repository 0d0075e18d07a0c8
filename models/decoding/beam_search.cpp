#include "models/decoding/beam_search.h"

#include <algorithm>

namespace earful {

BeamSearch::BeamSearch(const GreedySearch& start, std::size_t width)
    : rules_(&start.rules()),
      source_(start.source()),
      prompt_size_(start.accepted().size() - start.generated().size()),
      start_size_(start.accepted().size()),
      limit_(start.limit()),
      cached_(start.cached()),
      beams_{{{start.accepted().begin(), start.accepted().end()}}} {
    while (pasts_.size() < width)
        pasts_.push_back(start.past().with_capacity(start.past().capacity()));
    pasts_.front().copy_start_from(start.past(), cached_);
}

std::size_t BeamSearch::add_inputs(std::vector<DecoderInput>& inputs) {
    for (const Beam& beam : beams_) {
        inputs.push_back(
            {std::span(beam.tokens).subspan(cached_), cached_, 1, &pasts_[beam.past], source_});
    }
    return beams_.size();
}

std::optional<std::vector<Token>> BeamSearch::advance(MatrixView logits, const Kernels& kernels) {
    const std::size_t width = pasts_.size();
    cached_ = beams_.front().tokens.size();
    std::vector<Beam> longer;
    for (std::size_t row = 0; const Beam& beam : beams_) {
        const Candidates candidates(logits.row(row++), std::span(beam.tokens).subspan(prompt_size_),
                                    *rules_, kernels);
        for (const auto& [logarithm, token] : candidates.best(width + 1)) {
            longer.push_back(beam);
            longer.back().tokens.push_back(token);
            longer.back().score += logarithm;
        }
    }
    std::ranges::stable_sort(longer,
                             [](const Beam& a, const Beam& b) { return a.score > b.score; });
    beams_.clear();
    for (auto next = longer.begin(); next != longer.end() && beams_.size() < width; ++next) {
        if (!rules_->is_end(next->tokens.back())) {
            beams_.push_back(std::move(*next));
        } else if (ended_.size() < width) {
            ended_.push_back(std::move(*next));
        }
    }
    if (ended_.size() < width && !beams_.empty() && cached_ + 1 < limit_) {
        separate_pasts();
        return std::nullopt;
    }

    const auto per_token = [&](const Beam& beam) {
        return beam.score /
               static_cast<float>(std::max<std::size_t>(1, beam.tokens.size() - start_size_ - 1));
    };
    const auto& finalists = ended_.empty() ? beams_ : ended_;
    const Beam& best = *std::ranges::max_element(
        finalists, [&](const Beam& a, const Beam& b) { return per_token(a) < per_token(b); });
    return std::vector(best.tokens.begin() + static_cast<std::ptrdiff_t>(start_size_),
                       best.tokens.end());
}

void BeamSearch::separate_pasts() {
    std::vector<int> users(pasts_.size());
    for (const Beam& beam : beams_) ++users[beam.past];
    for (Beam& beam : beams_) {
        if (users[beam.past] == 1) continue;
        const auto spare = static_cast<std::size_t>(std::ranges::find(users, 0) - users.begin());
        pasts_[spare].copy_start_from(pasts_[beam.past], cached_);
        --users[beam.past];
        ++users[spare];
        beam.past = spare;
    }
}

}  // namespace earful
