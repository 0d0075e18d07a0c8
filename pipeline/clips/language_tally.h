#pragma once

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

/// Weighs each window's language against the rest of its recording.
class LanguageTally {
public:
    /// An accent or a name can sway a shorter clip.
    static constexpr Samples least_sure_speech = milliseconds(3000);

    static LanguageVote vote_of(const std::vector<LanguageScore>& scores, Samples speech);
    /// Whether a clip speaks for itself, against a recording that is in `usual`.
    static bool overrules(const std::vector<LanguageScore>& scores, Samples speech,
                          const std::string& usual);

    void add(const LanguageVote& vote);
    /// Until then, windows should wait for later ones.
    bool settled() const;
    /// Call after at least one `add`.
    std::string choose(const std::vector<LanguageScore>& scores, Samples speech) const;

private:
    std::map<std::string, Samples> weights_;
    int votes_ = 0;
};

/// Which language a speaker has lately used. One short clip says little, so it is weighed against
/// what came before.
class LanguageEvidence {
public:
    void add(const std::vector<LanguageScore>& scores, Samples length);
    /// The likeliest, were this clip added.
    std::string choose(const std::vector<LanguageScore>& scores, Samples length) const;
    /// Empty until there is enough to go by.
    std::string usual() const;

private:
    std::map<std::string, double> samples_;  ///< Each language's share of what is remembered.
};

struct LanguageClip {
    std::vector<LanguageScore> scores;
    Samples speech = 0;
};

/// One of `allowed` for each clip in turn. A switch needs more evidence than a word or two gives.
std::vector<std::string> follow_switches(std::span<const LanguageClip> clips,
                                         const std::vector<std::string>& allowed);

}  // namespace earful
