#pragma once

#include <span>
#include <vector>

#include "support/clock.h"

namespace earful {

/// Stretches of the source, joined into one clip for a recogniser.
class Window {
public:
    struct Piece {
        Interval source;  ///< All that was copied.
        Interval speech;  ///< The part of `source` that the gate heard speech in; may be empty.
    };

    /// Pieces come in the source's order.
    void append(Piece piece, std::span<const float> audio);

    std::span<const float> audio() const { return audio_; }
    const std::vector<Piece>& pieces() const { return pieces_; }
    Samples length() const { return std::ssize(audio_); }
    Samples speech_length() const;

    /// From the clip's clock to the source's, leaving out silence at either end.
    Interval to_source(Interval in_clip) const;
    /// The part of this window from a time on the clip's clock.
    Window rest_from(Samples in_clip) const;

private:
    /// What lies within a stretch of the clip's clock.
    std::vector<Piece> pieces_within(Interval in_clip) const;

    std::vector<float> audio_;
    std::vector<Piece> pieces_;
};

}  // namespace earful
