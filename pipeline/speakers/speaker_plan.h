#pragma once

#include <memory>

#include "pipeline/speakers/known_voices.h"
#include "pipeline/speakers/survey.h"
#include "pipeline/style/term_list.h"
#include "pipeline/transcript/speaker_turns.h"

// The way in to finding who spoke when.
namespace earful {

/// Options with their networks and known voices. Immutable, so any threads may share it.
class SpeakerPlan {
public:
    /// Downloads what is missing. `compute` must outlive the result. Throws Error, or if the
    /// options are discreet, warns and gives null. `replacements` apply to the known voices' names.
    static std::unique_ptr<const SpeakerPlan> make(
        const SpeakerOptions& options, Compute& compute, const Context& context,
        const std::vector<Replacement>& replacements = {});
    SpeakerPlan(SpeakerOptions options, Compute& compute, const Context& context);

    const SpeakerOptions& options() const { return options_; }
    const speakers::Networks& networks() const { return *networks_; }
    std::span<const speakers::KnownVoice> known() const { return known_; }
    /// The names that the transcript's known voices had before any replacement.
    std::string given_names_in(const Transcript& transcript) const;
    /// Changes with anything here that could change a result.
    std::string identity() const;

    /// Finishes a survey that was made with `networks`, whose lanes are those `sources`. The turns
    /// are in order of their starts, and end at every pause.
    std::vector<SpeakerTurn> turns_in(speakers::Survey& survey,
                                      std::span<const std::string> sources,
                                      const Context& context) const;
    /// As `label_speakers`, unless the options are discreet and that would tell nothing new.
    void label(Transcript& transcript, std::span<const SpeakerTurn> turns) const;

private:
    SpeakerOptions options_;
    std::unique_ptr<const speakers::Networks> networks_;
    std::vector<speakers::KnownVoice> known_;
    std::vector<std::string> given_names_;  ///< Of `known_`, if there are replacements.
};

}  // namespace earful
