#include "pipeline/window.h"

#include <algorithm>
#include <cassert>

namespace earful {
namespace {

/// A recogniser's times can be this far off.
constexpr Samples timing_slack = milliseconds(400);

Interval clamped(Interval time, Interval bounds) {
    return {std::clamp(time.start, bounds.start, bounds.end),
            std::clamp(time.end, bounds.start, bounds.end)};
}

/// Whether `edge` is only a sliver of speech from across a silence that was left out. Counting it
/// would stretch a phrase over that whole silence.
bool is_stray(const Window::Piece& edge, const Window::Piece& neighbour, Samples whole_speech) {
    const bool joined =
        edge.source.end == neighbour.source.start || neighbour.source.end == edge.source.start;
    return !joined && edge.speech.length() < std::min(timing_slack, whole_speech / 2);
}

}  // namespace

void Window::append(Piece piece, std::span<const float> audio) {
    assert(piece.source.length() == std::ssize(audio));
    pieces_.push_back(piece);
    audio_.insert(audio_.end(), audio.begin(), audio.end());
}

Samples Window::speech_length() const {
    Samples total = 0;
    for (const Piece& piece : pieces_) total += piece.speech.length();
    return total;
}

std::vector<Window::Piece> Window::pieces_within(Interval in_clip) const {
    std::vector<Piece> found;
    Samples offset = 0;
    for (const Piece& piece : pieces_) {
        const Samples shift = piece.source.start - offset;
        const Interval source = clamped({in_clip.start + shift, in_clip.end + shift}, piece.source);
        if (source.length() > 0) found.push_back({source, clamped(piece.speech, source)});
        offset += piece.source.length();
    }
    return found;
}

Interval Window::to_source(Interval in_clip) const {
    // Whatever the recogniser says, a phrase lies inside its clip and lasts a moment.
    const Samples start =
        std::clamp<Samples>(in_clip.start, 0, std::max<Samples>(0, length() - milliseconds(20)));
    auto within = pieces_within({start, std::max(in_clip.end, start + milliseconds(20))});
    const Interval unsnapped = within.front().source;
    std::erase_if(within, [](const Piece& piece) { return piece.speech.length() == 0; });
    if (within.empty()) return unsnapped;

    const auto whole_speech = [&](const Piece& part) {
        return std::find_if(
                   pieces_.begin(), pieces_.end(),
                   [&](const Piece& piece) { return piece.source.end > part.source.start; })
            ->speech.length();
    };
    std::span<const Piece> kept = within;
    if (kept.size() > 1 && is_stray(kept[0], kept[1], whole_speech(kept[0])))
        kept = kept.subspan(1);
    if (kept.size() > 1 &&
        is_stray(kept.back(), kept[kept.size() - 2], whole_speech(kept.back()))) {
        kept = kept.first(kept.size() - 1);
    }
    return {kept.front().speech.start, kept.back().speech.end};
}

Window Window::rest_from(Samples in_clip) const {
    Window rest;
    rest.pieces_ = pieces_within({in_clip, length()});
    rest.audio_.assign(audio_.begin() + std::min(in_clip, length()), audio_.end());
    return rest;
}

}  // namespace earful
