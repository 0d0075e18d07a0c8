#include "pipeline/clips/language_tally.h"

#include <algorithm>
#include <cmath>

namespace earful {
namespace {

// A close language can sway any clip.
constexpr float sure = 0.9F;
constexpr float ruled_out = 0.01F;

/// In nats, of which a clip of `least_sure_speech` or more gives all its own.
constexpr double switch_cost = 1.5;

}  // namespace

float probability_of(const std::vector<LanguageScore>& scores, const std::string& language) {
    const auto found = std::ranges::find(scores, language, &LanguageScore::language);
    return found == scores.end() ? 0 : found->probability;
}

bool overrules(const std::vector<LanguageScore>& scores, Samples speech, const std::string& usual) {
    return speech >= least_sure_speech && scores.front().probability >= sure &&
           probability_of(scores, usual) < ruled_out;
}

void LanguageTally::add(const std::vector<LanguageScore>& scores, Samples length) {
    for (const auto& [language, probability] : scores)
        shares_[language] += probability * static_cast<double>(length);
    double total = 0;
    for (const auto& [language, share] : shares_) total += share;
    for (auto& [language, share] : shares_) share *= memory_ / std::max(memory_, total);
}

std::string LanguageTally::leader(Samples least) const {
    const auto most =
        std::ranges::max_element(shares_, {}, [](const auto& one) { return one.second; });
    return most != shares_.end() && most->second >= static_cast<double>(least) ? most->first : "";
}

std::vector<std::string> follow_switches(std::span<const LanguageClip> clips,
                                         const std::vector<std::string>& allowed) {
    struct Path {
        double score = 0;
        std::vector<std::string> languages;
    };
    std::vector<Path> paths(allowed.size());  // The best that ends in each language.
    const auto best = [&] { return *std::ranges::max_element(paths, {}, &Path::score); };
    for (const auto& [scores, speech] : clips) {
        Path switched = best();
        switched.score -= switch_cost;
        const double trust =
            static_cast<double>(std::min(speech, least_sure_speech)) / least_sure_speech;
        for (std::size_t i = 0; i < allowed.size(); ++i) {
            if (switched.score > paths[i].score) paths[i] = switched;
            paths[i].score += trust * std::log(probability_of(scores, allowed[i]) + 1e-9);
            paths[i].languages.push_back(allowed[i]);
        }
    }
    return best().languages;
}

}  // namespace earful
