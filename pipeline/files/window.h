#pragma once

#include <span>
#include <vector>

#include "support/clock.h"

namespace earful {

/// A window's pieces from `first` to before `last`.
struct PieceRun {
    std::size_t first = 0;
    std::size_t last = 0;

    std::size_t size() const { return last - first; }
    bool overlaps(PieceRun other) const { return first < other.last && other.first < last; }
    bool operator==(const PieceRun&) const = default;
};

/// Stretches of the source, joined into one clip for a recogniser.
class Window {
public:
    struct Piece {
        Interval source;     ///< All that was copied.
        Interval speech;     ///< The part of `source` that the gate heard speech in; may be empty.
        Samples masked = 0;  ///< How much of the rest is loud enough to hide more.
    };

    /// Pieces come in the source's order.
    void append(Piece piece, std::span<const float> audio);

    /// Brings up pieces that are far softer than the rest, which a recogniser would take for noise.
    void raise_soft_pieces();

    std::span<const float> audio() const { return audio_; }
    std::span<const float> audio(PieceRun run) const;
    PieceRun all() const { return {0, pieces_.size()}; }
    Window part(PieceRun run) const;
    const std::vector<Piece>& pieces() const { return pieces_; }
    Samples length() const { return std::ssize(audio_); }
    Samples speech_length() const { return speech_within({0, length()}); }

    // On the clip's clock.
    Interval time_of(PieceRun run) const { return {starts_[run.first], starts_[run.last]}; }
    Interval speech_of(std::size_t piece) const;
    Samples speech_within(Interval in_clip) const;

    /// From the clip's clock to the source's, leaving out silence at either end.
    Interval to_source(Interval in_clip) const;
    /// The same for a time that needs no trimming, within the unbroken audio around a piece.
    Interval to_source_beside(std::size_t piece, Interval in_clip) const;

private:
    /// What lies within a stretch of the clip's clock.
    std::vector<Piece> pieces_within(Interval in_clip) const;

    std::vector<float> audio_;
    std::vector<Piece> pieces_;
    std::vector<Samples> starts_{0};  ///< Of each piece in the clip, and then the end.
};

}  // namespace earful
