#include "pipeline/clips/language_tally.h"

#include <algorithm>
#include <cmath>

namespace earful {
namespace {

constexpr int settling_votes = 4;
constexpr Samples settling_weight = milliseconds(45'000);

// A close language can sway any clip.
constexpr float sure = 0.9F;
constexpr float ruled_out = 0.01F;

/// In nats, of which a clip of `least_sure_speech` or more gives all its own.
constexpr double switch_cost = 1.5;

/// Enough that a stray "okay" changes nothing, and little enough that two sentences do.
constexpr double language_memory = 8.0 * sample_rate;

float probability_of(const std::vector<LanguageScore>& scores, const std::string& language) {
    const auto found = std::find_if(scores.begin(), scores.end(),
                                    [&](const auto& score) { return score.language == language; });
    return found == scores.end() ? 0 : found->probability;
}

}  // namespace

LanguageVote LanguageTally::vote_of(const std::vector<LanguageScore>& scores, Samples speech) {
    return {scores.front().language,
            std::llround(scores.front().probability * static_cast<double>(speech))};
}

bool LanguageTally::overrules(const std::vector<LanguageScore>& scores, Samples speech,
                              const std::string& usual) {
    return speech >= least_sure_speech && scores.front().probability >= sure &&
           probability_of(scores, usual) < ruled_out;
}

void LanguageTally::add(const LanguageVote& vote) {
    weights_[vote.language] += vote.weight;
    ++votes_;
}

bool LanguageTally::settled() const {
    return votes_ >= settling_votes ||
           std::any_of(weights_.begin(), weights_.end(),
                       [](const auto& entry) { return entry.second >= settling_weight; });
}

std::string LanguageTally::choose(const std::vector<LanguageScore>& scores, Samples speech) const {
    const std::string& usual =
        std::max_element(weights_.begin(), weights_.end(), [](const auto& a, const auto& b) {
            return a.second < b.second;
        })->first;
    return overrules(scores, speech, usual) ? scores.front().language : usual;
}

void LanguageEvidence::add(const std::vector<LanguageScore>& scores, Samples length) {
    for (const auto& [language, probability] : scores) {
        samples_[language] += probability * static_cast<double>(length);
    }
    double total = 0;
    for (const auto& [language, share] : samples_) total += share;
    for (auto& [language, share] : samples_)
        share *= language_memory / std::max(language_memory, total);
}

std::string LanguageEvidence::choose(const std::vector<LanguageScore>& scores,
                                     Samples length) const {
    LanguageEvidence all = *this;
    all.add(scores, length);
    return std::max_element(all.samples_.begin(), all.samples_.end(),
                            [](const auto& a, const auto& b) { return a.second < b.second; })
        ->first;
}

std::string LanguageEvidence::usual() const {
    const auto most =
        std::ranges::max_element(samples_, {}, [](const auto& one) { return one.second; });
    return most != samples_.end() && most->second >= language_memory / 8 ? most->first : "";
}

std::vector<std::string> follow_switches(std::span<const LanguageClip> clips,
                                         const std::vector<std::string>& allowed) {
    struct Path {
        double score = 0;
        std::vector<std::string> languages;
    };
    std::vector<Path> paths(allowed.size());  // The best that ends in each language.
    const auto best = [&] {
        return *std::max_element(paths.begin(), paths.end(),
                                 [](const Path& a, const Path& b) { return a.score < b.score; });
    };
    for (const auto& [scores, speech] : clips) {
        Path switched = best();
        switched.score -= switch_cost;
        const double trust =
            static_cast<double>(std::min(speech, LanguageTally::least_sure_speech)) /
            LanguageTally::least_sure_speech;
        for (std::size_t i = 0; i < allowed.size(); ++i) {
            if (switched.score > paths[i].score) paths[i] = switched;
            paths[i].score += trust * std::log(probability_of(scores, allowed[i]) + 1e-9);
            paths[i].languages.push_back(allowed[i]);
        }
    }
    return best().languages;
}

}  // namespace earful
