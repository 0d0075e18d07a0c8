#include "models/speech/parakeet/search.h"

#include <algorithm>

#include "models/decoding/candidates.h"

namespace earful::parakeet {
namespace {

Samples time_of(std::size_t frame) {
    return static_cast<Samples>(frame) * conformer::samples_per_state;
}

}  // namespace

Path search(const Transducer& transducer, const Config& config, ConstMatrixView frames,
            std::optional<std::size_t> most_tokens, std::vector<Token> suppressed,
            const Kernels& kernels) {
    const TokenRules rules{config.vocabulary_size, {}, std::move(suppressed)};
    Path path;
    Transducer::State state = transducer.start();
    MatrixScratch scratch;
    for (std::size_t frame = 0, at_this_frame = 0; frame < frames.rows();) {
        const auto logits = transducer.join(frames.slice_rows(frame, 1), state, scratch).row(0);
        const Token token = Candidates(logits, {}, rules, kernels).likeliest();
        const auto lengths = logits.subspan(config.vocabulary_size);
        std::size_t duration = config.durations[static_cast<std::size_t>(
            std::ranges::max_element(lengths) - lengths.begin())];

        if (token != config.blank()) {
            path.cut_off = most_tokens && path.tokens.size() >= *most_tokens;
            if (path.cut_off) break;
            path.tokens.push_back(token);
            path.times.push_back({time_of(frame), time_of(frame + duration)});
            path.probabilities.push_back(text_probability(logits, token, rules, kernels));
            transducer.follow(token, state);
        }
        if (token == config.blank() || ++at_this_frame == config.most_tokens_a_frame)
            duration = std::max<std::size_t>(duration, 1);
        if (duration > 0) at_this_frame = 0;
        frame += duration;
    }
    return path;
}

}  // namespace earful::parakeet
