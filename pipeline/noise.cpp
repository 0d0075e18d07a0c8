#include "pipeline/noise.h"

#include "support/text.h"

namespace earful {

bool is_noise(const Recognition& recognition, float silence) {
    constexpr float doubtful_silence = 0.25F;
    // Some models think silence likely over any poor recording, so confident text always stands.
    constexpr float confident = 0.6F;
    // A loop's confidence is high, and means nothing.
    const bool has_text = !recognition.cut_off && !recognition.phrases.empty();
    const float confidence = has_text ? recognition.confidence : 0;
    return silence > doubtful_silence && confidence < confident && confidence < silence;
}

bool is_cry(const Word& word) {
    const std::string said = spoken_form(word.text);
    for (std::size_t i = 0; i < said.size(); ++i) {
        const bool is_letter = said[i] >= 'a' && said[i] <= 'z';
        const std::string pair = said.substr(i, 2);
        if (is_letter && said.compare(i, 4, std::string(4, said[i])) == 0) return true;
        if (is_letter && said.compare(i, 8, pair + pair + pair + pair) == 0) return true;
    }
    return false;
}

}  // namespace earful
