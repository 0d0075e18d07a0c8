#include "models/speech/parakeet/step.h"

#include <algorithm>

namespace earful::parakeet {
namespace {

Samples time_of(std::size_t frame) {
    return static_cast<Samples>(frame) * conformer::samples_per_state;
}

}  // namespace

Stepper::Stepper(const Transducer& transducer, const Config& config, const Kernels& kernels,
                 std::vector<Token> suppressed)
    : transducer_(&transducer),
      config_(&config),
      kernels_(&kernels),
      rules_{config.vocabulary_size, {}, std::move(suppressed)} {}

Outlook Stepper::look(ConstMatrixView frames, const Place& place, MatrixScratch& scratch) const {
    const auto logits =
        transducer_->join(frames.slice_rows(place.frame, 1), place.state, scratch).row(0);
    const Token best = Candidates(logits, {}, rules_, *kernels_).likeliest();
    const auto lengths = logits.subspan(config_->vocabulary_size);
    const auto length = std::ranges::max_element(lengths) - lengths.begin();
    return {logits.first(config_->vocabulary_size), best,
            best == blank() ? 0 : text_probability(logits, best, rules_, *kernels_),
            config_->durations[static_cast<std::size_t>(length)]};
}

void Stepper::take(Token token, const Outlook& outlook, Place& place, Path& path) const {
    std::size_t duration = outlook.duration;
    if (token != blank()) {
        path.tokens.push_back(token);
        path.times.push_back({time_of(place.frame), time_of(place.frame + duration)});
        path.probabilities.push_back(outlook.probability);
        transducer_->follow(token, place.state);
    }
    if (token == blank() || ++place.at_this_frame == config_->most_tokens_a_frame)
        duration = std::max<std::size_t>(duration, 1);
    if (duration > 0) place.at_this_frame = 0;
    place.frame += duration;
}

}  // namespace earful::parakeet
