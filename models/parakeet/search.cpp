#include "models/parakeet/search.h"

#include <algorithm>
#include <random>
#include <stdexcept>

#include "models/decoding/candidates.h"

namespace earful::parakeet {
namespace {

using conformer::samples_per_state;

/// A search after a prefix starts this much early. The LSTM knows what has been written, so that
/// doubles fewer words than starting late would lose.
constexpr Samples prefix_overlap = 2 * samples_per_state;

Samples time_of(std::size_t frame) {
    return static_cast<Samples>(frame) * samples_per_state;
}

}  // namespace

Path search(const Transducer& transducer, const Config& config, ConstMatrixView frames,
            const DecodeRequest& request, const Kernels& kernels) {
    const TokenRules rules{config.vocabulary_size, {}, {}};
    auto frame = static_cast<std::size_t>(
        std::max<Samples>(0, request.prefix_end - prefix_overlap) / samples_per_state);
    Path path{request.prefix, std::vector<Interval>(request.prefix.size()),
              std::vector<float>(request.prefix.size(), 1.0F)};
    Transducer::State state = transducer.start();
    for (const Token token : request.prefix) {
        if (token >= config.blank()) throw std::out_of_range("a prefix token is not text");
        transducer.follow(token, state);
    }

    std::mt19937_64 random(request.seed);
    MatrixScratch scratch;
    for (std::size_t at_this_frame = 0; frame < frames.rows();) {
        const auto logits = transducer.join(frames.slice_rows(frame, 1), state, scratch).row(0);
        const Candidates candidates(logits, {}, rules, kernels);
        const Token token = request.temperature > 0
                                ? candidates.sample(request.temperature, uniform_from(random()))
                                : candidates.likeliest();
        const auto lengths = logits.subspan(config.vocabulary_size);
        std::size_t duration = config.durations[static_cast<std::size_t>(
            std::max_element(lengths.begin(), lengths.end()) - lengths.begin())];

        if (token != config.blank()) {
            path.cut_off = request.most_tokens == path.tokens.size() - request.prefix.size();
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
