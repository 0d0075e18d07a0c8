#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "models/voice/speakers/networks.h"

// What the two networks make of ten seconds.
namespace earful::speakers {

/// A window's frames from `first` to before `last`.
struct Frames {
    std::size_t first = 0;
    std::size_t last = window_frames;

    bool holds(std::size_t frame) const { return first <= frame && frame < last; }
};

struct WindowAudio {
    std::span<const float> samples;  ///< At most `window_length`.
    std::size_t lane = 0;
    std::int64_t first_frame = 0;  ///< On the recording's grid of frames.
    /// Where no other window has more context. Only what is said there gets a print.
    Frames focus{};
};

/// What a voice says between two pauses. Each has a print of its own, because the segmenter often
/// takes two people who are alike for one voice. Values are bytes, since all are kept to the end.
struct Remark {
    Frames frames;  ///< With half of each pause.
    std::array<std::int8_t, std::tuple_size_v<Print>> rounded{};
    bool has_print = false;
    float seconds = 0;  ///< Of the print, if nobody else talks in them, or else zero.

    Print print() const;
};

struct LocalVoice {
    std::array<std::uint8_t, window_frames> activity{};  ///< A probability of one is 255.
    std::vector<Remark> remarks;                         ///< Those that reach the focus.
};

struct Observation {
    std::size_t lane = 0;
    std::int64_t first_frame = 0;
    std::vector<LocalVoice> voices;
};

/// One for each window, which on the int8 path does not depend on the others.
std::vector<Observation> observe(const Networks& networks, std::span<const WindowAudio> windows,
                                 const Context& context);

/// The dot product.
float likeness(const Print& a, const Print& b);
/// Of length one, unless it is all zeros.
Print normalised(Print print);

}  // namespace earful::speakers
