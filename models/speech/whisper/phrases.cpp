#include "models/speech/whisper/phrases.h"

#include <algorithm>

namespace earful::whisper {

Recognition read_phrases(std::span<const Token> tokens, bool ended, Samples length,
                         const Vocabulary& vocabulary, const std::optional<TimedTokens>& timed) {
    const ControlTokens& control = vocabulary.control();
    Recognition result{{tokens.begin(), tokens.end()}, {}, std::nullopt, !ended};
    Samples now = 0;
    std::size_t text_start = 0;
    const auto close_phrase = [&](std::size_t text_end, Samples end) {
        if (auto phrase = read_phrase(tokens, text_start, text_end, {now, end},
                                      timed ? &*timed : nullptr, vocabulary.table()))
            result.phrases.push_back(*std::move(phrase));
    };
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        if (!control.is_timestamp(tokens[i])) continue;
        const Samples stated = (tokens[i] - control.first_timestamp) * samples_per_position;
        const Samples time = std::clamp(stated, now, length);
        close_phrase(i, time);
        now = time;
        text_start = i + 1;
    }

    // Whisper learnt to leave out a phrase that its window cuts, writing only the start time.
    const bool phrase_left_out = tokens.size() > 2 && text_start == tokens.size() &&
                                 control.is_timestamp(tokens[tokens.size() - 2]);
    if ((phrase_left_out || !ended) && !result.phrases.empty()) {
        result.stopped_at = result.phrases.back().time.end;
    } else {
        close_phrase(tokens.size(), length);
    }
    return result;
}

}  // namespace earful::whisper
