#pragma once

#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "pipeline/audio_history.h"
#include "pipeline/batch/window.h"
#include "pipeline/segmenter.h"

namespace earful {

/// Packs one stream's speech into windows that are nearly full and end at pauses. Short pauses stay
/// as they are and long ones are shortened. Memory is bounded, and how the input is cut up never
/// changes the output.
class WindowPacker {
public:
    explicit WindowPacker(Samples window_length);

    /// The longest segment that `push` accepts. Short ones leave more choice of where to cut.
    Samples longest_segment() const { return window_length_ / 3; }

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
    std::size_t best_cut() const;
    Window take(std::size_t count);

    Samples window_length_;
    Samples padding_;
    AudioHistory history_;
    std::optional<SpeechSegment> waiting_;
    Samples used_until_ = 0;
    std::deque<Padded> queue_;
    Samples queued_length_ = 0;
};

}  // namespace earful
