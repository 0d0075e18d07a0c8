#include "pipeline/transcript/repetition.h"

#include <algorithm>

#include "support/text.h"

namespace earful {
namespace {

/// People often say "no, no, no" or "I think, I think".
constexpr std::size_t least_repeated_words = 4;

std::vector<std::string> spoken_forms(std::span<const Word> words) {
    std::vector<std::string> forms;
    forms.reserve(words.size());
    for (const Word& word : words) forms.push_back(spoken_form(word.text));
    return forms;
}

}  // namespace

std::size_t most_tokens_in(Samples audio) {
    constexpr std::size_t spare = 16;
    constexpr std::size_t a_second = 25;  // Scripts that take three tokens a letter come close.
    return spare + a_second * static_cast<std::size_t>(std::max<Samples>(0, audio)) / sample_rate;
}

void drop_loop(std::vector<Word>& words) {
    if (!words.empty()) words.pop_back();
    const auto forms = spoken_forms(words);
    std::size_t most_repeated = 0;
    for (std::size_t period = 1; 2 * period <= forms.size(); ++period) {
        std::size_t at = forms.size();
        while (at > period && forms[at - 1] == forms[at - 1 - period]) --at;
        if (forms.size() - at >= period) most_repeated = std::max(most_repeated, forms.size() - at);
    }
    words.resize(words.size() - most_repeated);
}

std::vector<bool> find_repetition(std::span<const Word> words) {
    const auto forms = spoken_forms(words);
    std::vector<bool> repeats(words.size());
    for (std::size_t period = 1; 2 * period <= forms.size(); ++period) {
        std::size_t run = 0;
        for (std::size_t at = period; at <= forms.size(); ++at) {
            if (at < forms.size() && forms[at] == forms[at - period]) {
                ++run;
                continue;
            }
            if (run >= std::max(period, least_repeated_words)) {
                for (std::size_t i = at - run - period; i < at; ++i) repeats[i] = true;
            }
            run = 0;
        }
    }
    return repeats;
}

}  // namespace earful
