#pragma once

#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "models/speech_model.h"
#include "pipeline/files/window.h"
#include "pipeline/gate/audio_history.h"
#include "pipeline/gate/segmenter.h"

namespace earful {

struct WindowLimits {
    /// One of those below. `longest_phrase` counts only for a model that times no words.
    static WindowLimits suited_to(const Capabilities& can, Samples longest_phrase);
    /// For a model that times words, and may take as long over any window.
    static WindowLimits full(Samples length);
    /// For routing, which writes nothing for music and drops noise on evidence. It can be given
    /// what the gate is unsure of, as it is of many a lone "yes".
    static WindowLimits generous(Samples length);
    /// For one whose window is a phrase, so that it should end where the speaker does. Speech
    /// without a pause may outgrow `length`, but not `longest_clip`.
    static WindowLimits phrases(Samples length, Samples longest_clip);

    Samples length = 0;
    /// The longest segment that a packer accepts. Short ones leave more choice of where to cut.
    Samples longest_segment = 0;
    Samples longest_pause = 0;  ///< A longer one ends the window.
    /// How much of a window is worth giving up in order to end it at a sentence's pause.
    Samples pause_worth = 0;
    /// Under music or noise a gate misses words. Sound beside speech that is about as loud is kept,
    /// up to this much on either side.
    Samples masked_reach = 0;
    float gate_threshold = offline_rules.threshold;
    /// Kept on each side of speech: gates clip soft onsets, and models punctuate by pauses.
    Samples padding = milliseconds(500);
};

/// Packs one stream's speech into windows that are nearly full and end at pauses. Short pauses stay
/// as they are and long ones are shortened. Memory is bounded, and how the input is cut up never
/// changes the output.
class WindowPacker {
public:
    explicit WindowPacker(const WindowLimits& limits);

    /// Takes more audio, and the segments that the gate has closed. No later segment starts before
    /// `settled`. Returns the windows that are now full.
    std::vector<Window> push(std::span<const float> samples,
                             std::span<const SpeechSegment> segments, Samples settled);
    /// Returns the last windows.
    std::vector<Window> finish();

private:
    struct Padded {
        Window::Piece piece;
        std::vector<float> audio;
        Samples pause_after = 0;
    };

    /// Queues the waiting segment, now that what follows it is known.
    void pad_waiting(std::optional<Samples> next_start, std::vector<Window>& windows);
    /// How much of `beside`, from the side of `speech`, may hide more of it.
    Samples masked_length(Interval speech, Interval beside) const;
    std::size_t best_cut() const;
    Window take(std::size_t count);

    WindowLimits limits_;
    Samples padding_;
    Samples reach_;  ///< The most that is kept on one side of speech.
    AudioHistory history_;
    std::optional<SpeechSegment> waiting_;
    Samples used_until_ = 0;
    std::deque<Padded> queue_;
    Samples queued_length_ = 0;
};

}  // namespace earful
