#pragma once

#include <optional>

#include "pipeline/clips/language_tally.h"
#include "pipeline/routing/opinion.h"

// Which language is spoken where. The listener is independent of the model that writes, but small:
// accents and short stretches sway it. So its word is weighed against how surely the first model
// wrote, which it cannot do in a language that it lacks, or while it drifts into English.
namespace earful::routing {

/// What the listener makes of a passage, without writing it.
struct Sounding {
    std::vector<LanguageScore> languages;  ///< Likeliest first; empty if nobody listened.
    float silence = 0;

    float probability_of(const std::string& language) const {
        return earful::probability_of(languages, language);
    }
    std::string likeliest() const { return languages.empty() ? "" : languages.front().language; }
};

/// A live clip's passes keep asking about the same sample.
struct KeptSounding {
    Interval sample;
    std::vector<std::string> allowed;
    Sounding sounding;
};

/// Listens to the start of its speech. With any `allowed`, only those share the probability.
Sounding sound_out(const SpeechModel& listener, const Passage& passage, Samples longest,
                   std::span<const std::string> allowed, Context& context);

/// Speech in one language.
struct LanguageRun {
    Passage passage;
    std::string language;
    Sounding sounding;
    /// Whether the first opinion on it has passed every check.
    bool is_plain = false;
};

class LanguageJudge {
public:
    /// `allowed` is empty for any. Both must outlive this object.
    LanguageJudge(const Inquiry& inquiry, std::span<const std::string> allowed)
        : inquiry_(inquiry), allowed_(allowed) {}

    /// Divides a passage where its language changes. If `first` is the first model's opinion on it,
    /// only a sample and its doubtful stretches are listened to, unless those raise a doubt.
    std::vector<LanguageRun> runs_in(const Passage& passage,
                                     const std::optional<Opinion>& first) const;
    /// Which of the first model's languages it wrote, by the words, the sound and what went before.
    std::string written_in(const Opinion& opinion, const Sounding& sounding) const;
    Sounding listen_to(const Passage& passage, Samples longest) const;
    /// With enough of it to be sure.
    Sounding listen_to(const Passage& passage) const;
    std::optional<LanguageRun> as_plain(const Passage& passage, const Opinion& first) const;

private:
    std::vector<std::string> follow_stretches(const Passage& passage,
                                              const std::optional<Opinion>& first,
                                              std::vector<Sounding>& soundings) const;

    const Inquiry& inquiry_;
    std::span<const std::string> allowed_;
};

/// How many words are common in English and in no other language.
std::size_t count_english(const Opinion& opinion);

}  // namespace earful::routing
