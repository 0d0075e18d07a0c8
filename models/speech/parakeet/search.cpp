#include "models/speech/parakeet/search.h"

#include <algorithm>

#include "models/decoding/candidates.h"
#include "support/profile.h"

namespace earful::parakeet {
namespace {

Samples time_of(std::size_t frame) {
    return static_cast<Samples>(frame) * conformer::samples_per_state;
}

}  // namespace

Search::Search(const Transducer& transducer, const Config& config, const Kernels& kernels,
               std::vector<Token> suppressed)
    : transducer_(&transducer),
      config_(&config),
      kernels_(&kernels),
      suppressed_(std::move(suppressed)),
      state_(transducer.start()) {}

void Search::walk(ConstMatrixView frames, std::optional<std::size_t> most_tokens) {
    const StageScope stage(Stage::transducer);
    const TokenRules rules{config_->vocabulary_size, {}, suppressed_};
    MatrixScratch scratch;
    while (frame_ < frames.rows()) {
        const auto logits = transducer_->join(frames.slice_rows(frame_, 1), state_, scratch).row(0);
        const Token token = Candidates(logits, {}, rules, *kernels_).likeliest();
        const auto lengths = logits.subspan(config_->vocabulary_size);
        std::size_t duration = config_->durations[static_cast<std::size_t>(
            std::ranges::max_element(lengths) - lengths.begin())];

        path_.cut_off =
            token != config_->blank() && most_tokens && path_.tokens.size() >= *most_tokens;
        if (path_.cut_off) return;
        if (token != config_->blank()) {
            path_.tokens.push_back(token);
            path_.times.push_back({time_of(frame_), time_of(frame_ + duration)});
            path_.probabilities.push_back(text_probability(logits, token, rules, *kernels_));
            transducer_->follow(token, state_);
        }
        if (token == config_->blank() || ++at_this_frame_ == config_->most_tokens_a_frame)
            duration = std::max<std::size_t>(duration, 1);
        if (duration > 0) at_this_frame_ = 0;
        frame_ += duration;
    }
}

}  // namespace earful::parakeet
