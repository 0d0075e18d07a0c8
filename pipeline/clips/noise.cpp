#include "pipeline/clips/noise.h"

#include <algorithm>

#include "support/text.h"

namespace earful {

float silence_in(ClipStream& clip, const Recognition& recognition, Samples length,
                 Context& context) {
    if (const auto stated = clip.silence_probability(context)) return *stated;
    constexpr float usual_tokens_a_second = 5;
    constexpr float most = 0.7F;  // Never enough to outweigh a likely word that stands alone.
    const float usual = usual_tokens_a_second * static_cast<float>(length + 1) / sample_rate;
    return std::clamp(1 - static_cast<float>(recognition.tokens.size()) / usual, 0.0F, most);
}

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
        if (said[i] < 'a' || said[i] > 'z') continue;
        if (said.compare(i, 4, std::string(4, said[i])) == 0) return true;
        if (i + 8 <= said.size() && said.compare(i, 6, said, i + 2, 6) == 0) return true;
    }
    return false;
}

}  // namespace earful
