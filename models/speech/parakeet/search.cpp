#include "models/speech/parakeet/search.h"

#include <algorithm>
#include <random>

#include "models/decoding/candidates.h"
#include "support/edit_distance.h"
#include "support/text.h"

namespace earful::parakeet {
namespace {

using conformer::samples_per_state;

Samples time_of(std::size_t frame) {
    return static_cast<Samples>(frame) * samples_per_state;
}

}  // namespace

Path search(const Transducer& transducer, const Config& config, ConstMatrixView frames,
            const DecodeRequest& request, std::vector<Token> suppressed, const Kernels& kernels) {
    const TokenRules rules{config.vocabulary_size, {}, std::move(suppressed)};
    Path path;
    Transducer::State state = transducer.start();
    std::mt19937_64 random(request.seed);
    MatrixScratch scratch;
    for (std::size_t frame = 0, at_this_frame = 0; frame < frames.rows();) {
        const auto logits = transducer.join(frames.slice_rows(frame, 1), state, scratch).row(0);
        const Candidates candidates(logits, {}, rules, kernels);
        const Token token = request.temperature > 0
                                ? candidates.sample(request.temperature, uniform_from(random()))
                                : candidates.likeliest();
        const auto lengths = logits.subspan(config.vocabulary_size);
        std::size_t duration = config.durations[static_cast<std::size_t>(
            std::max_element(lengths.begin(), lengths.end()) - lengths.begin())];

        if (token != config.blank()) {
            path.cut_off = request.most_tokens &&
                           path.tokens.size() >= *request.most_tokens + request.prefix.size();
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

void impose_prefix(Path& path, std::span<const Token> prefix, const TokenTable& table) {
    if (prefix.empty()) return;
    const std::string wanted = spoken_form(table.bytes(prefix));
    EditDistance distance(wanted);
    std::size_t fewest = wanted.size();
    std::ptrdiff_t replaced = 0;
    for (std::span<const Token> rest = path.tokens; !rest.empty();) {
        distance.append(spoken_form(table.bytes(rest.first(1))));
        rest = rest.subspan(1);
        const bool ends_word = rest.empty() || table.bytes(rest.first(1)).starts_with(' ');
        if (!ends_word || distance.edits() > fewest) continue;
        fewest = distance.edits();
        replaced = std::ssize(path.tokens) - std::ssize(rest);
    }
    const auto replace = [&](auto& values, auto filler) {
        values.erase(values.begin(), values.begin() + replaced);
        values.insert(values.begin(), prefix.size(), filler);
    };
    replace(path.tokens, Token{});
    replace(path.times, Interval{});
    replace(path.probabilities, 1.0F);
    std::ranges::copy(prefix, path.tokens.begin());
}

}  // namespace earful::parakeet
