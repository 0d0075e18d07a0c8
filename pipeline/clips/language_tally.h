#pragma once

#include <limits>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "models/speech_model.h"

namespace earful {

/// What one window says of its recording's language.
struct LanguageVote {
    std::string language;
    Samples weight = 0;  ///< Its speech, times the probability.
};

/// An accent or a name can sway a shorter clip.
inline constexpr Samples least_sure_speech = milliseconds(3000);

float probability_of(const std::vector<LanguageScore>& scores, const std::string& language);

/// Whether a clip speaks for itself, against a recording that is in `usual`.
bool overrules(const std::vector<LanguageScore>& scores, Samples speech, const std::string& usual);

/// Which language is spoken most. One short clip says little, so it is weighed against the others.
class LanguageTally {
public:
    static constexpr Samples forever = std::numeric_limits<Samples>::max();

    /// It remembers enough that a stray "okay" changes nothing, and so little that two sentences
    /// do.
    LanguageTally() = default;
    /// Older speech fades, so that the shares never sum to more than `memory`.
    explicit LanguageTally(Samples memory) : memory_(static_cast<double>(memory)) {}

    void add(const std::vector<LanguageScore>& scores, Samples length);
    /// The one with the largest share. Empty if that is less than `least`.
    std::string leader(Samples least = 0) const;
    /// The leader, once there is a second of speech to go by.
    std::string usual() const { return leader(milliseconds(1000)); }

private:
    double memory_ = 8.0 * sample_rate;
    std::map<std::string, double> shares_;  ///< In samples.
};

struct LanguageClip {
    std::vector<LanguageScore> scores;
    Samples speech = 0;
};

/// One of `allowed` for each clip in turn. A switch needs more evidence than a word or two gives.
std::vector<std::string> follow_switches(std::span<const LanguageClip> clips,
                                         const std::vector<std::string>& allowed);

}  // namespace earful
