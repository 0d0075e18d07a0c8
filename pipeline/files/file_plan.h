#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "audio/audio_reader.h"
#include "models/voice/detectors.h"
#include "pipeline/files/window_packer.h"
#include "pipeline/files/window_result.h"
#include "pipeline/files/window_review.h"
#include "pipeline/routing/lineup.h"
#include "pipeline/speakers/speaker_plan.h"
#include "pipeline/style/restyler.h"

namespace earful {

enum class Timing : std::uint8_t {
    automatic,  ///< Words, if the model itself times them.
    word,       ///< With an aligner, if need be.
    segment,
};

inline constexpr unsigned most_beams = 16;
inline constexpr unsigned largest_batch = 64;

struct TranscriberOptions {
    std::string model;  ///< Empty for the best default that can serve the rest.
    std::string gate = default_for(Duty::gate);
    std::string language;  ///< As typed: a code, several between commas, or nothing to detect it.
    bool translate = false;
    std::size_t beams = 1;
    std::vector<std::string> hints;  ///< Lists of terms and replacements.
    Style style = Style::written;
    Timing timing = Timing::automatic;  ///< A translation's words never have times.
    std::string aligner;                ///< If given, the timing is `word`.
    /// If subtitles are wanted, the longest cue. Without word times, clips are cut to fit.
    std::optional<Samples> longest_cue;
    std::size_t batch_size = 0;              ///< Zero for the recogniser's own choice.
    std::optional<SpeakerOptions> speakers;  ///< If they are to be told apart.
    /// Its jobs go before all other files, though after live speech. It is for short recordings.
    bool overtakes = false;
};

/// What each of its lanes is called as a speaker. One alone has no name.
std::vector<std::string> lane_names(const AudioReader& audio);

/// Options that have been checked, with the models that they call for. Any number of jobs may share
/// it, from any threads.
class FilePlan {
public:
    /// Checks the request against the model, and downloads what is missing. Throws Error. `cache`
    /// must outlive this object.
    FilePlan(TranscriberOptions options, ModelCache& cache, const Context& context);

    /// Changes with anything here that could change a transcript.
    const std::string& identity() const { return identity_; }
    const Capabilities& capabilities() const { return lineup_.capabilities(); }
    /// Loads the models now, which the first job does otherwise.
    void load(const Context& context) { lineup_.load(context); }
    /// How many jobs should be under way at once, to keep the batch full of short recordings.
    /// Call it once one has started.
    std::size_t jobs_at_once();

private:
    friend class FileJob;

    /// Puts the results of a recording's windows together, and warns of what is in doubt.
    Transcript assemble(const AudioReader& audio, std::vector<WindowResult> results,
                        Observer& observer) const;
    void relabel_if_mistold(Transcript& transcript) const;
    void warn_of_doubts(const Transcript& transcript, Observer& observer) const;

    TranscriberOptions options_;
    TermList list_;
    Restyler restyler_;
    Lineup lineup_;
    std::vector<std::string> languages_;
    DecodeSettings settings_;
    WindowLimits limits_;
    Compute gate_compute_;  ///< Has no threads, so the gate never takes the recogniser's.
    NamedDetector detector_;
    std::unique_ptr<const SpeakerPlan> speakers_;  ///< May be null.
    std::string identity_;
};

}  // namespace earful
