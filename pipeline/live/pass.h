#pragma once

#include <memory>
#include <string>
#include <vector>

#include "pipeline/clips/clip_queue.h"
#include "pipeline/clips/language_tally.h"

// The clips that a live stream wants decoded next.
namespace earful {

/// The recogniser's clip from an utterance's last pass, so that it need not redo what has not
/// changed. Only passes touch it.
using KeptClip = std::shared_ptr<ClipStream>;

/// One clip of a pass, and what came of it.
struct ClipJob {
    std::size_t serial = 0;  ///< Of its utterance.
    Interval time;
    std::vector<float> audio;
    std::shared_ptr<KeptClip> kept;  ///< Holds a start of `audio`, or nothing.
    DecodeRequest request;           ///< With no language, `evidence` chooses one.
    bool detects_language = false;
    LanguageTally evidence;

    std::vector<LanguageScore> language_scores;
    std::vector<Word> words;  ///< Those after the prefix, on the source's clock.
    bool cut_off = false;
    bool is_noise = false;
    bool is_routine = false;
    std::string omitted_for;  ///< The reason, if some of its speech was given no words on purpose.
};

/// One call on the recogniser. The stream touches nothing in it, so it may run while
/// the stream goes on listening.
struct Pass {
    std::vector<ClipJob> jobs;

    /// They fill in the jobs' results.
    std::vector<ClipTask> tasks(const SpeechModel& model);
    Priority priority() const;
};

}  // namespace earful
