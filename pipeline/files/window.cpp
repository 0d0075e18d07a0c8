#include "pipeline/files/window.h"

#include <algorithm>
#include <cassert>
#include <cmath>

#include "support/power.h"

namespace earful {
namespace {

/// A recogniser's times can be this far off.
constexpr Samples timing_slack = milliseconds(400);

/// A piece is raised to this share of the loudest one's amplitude, and to at least `soft_level`.
constexpr float softest_share = 0.3F;
constexpr float soft_level = 0.01F;
constexpr float largest_gain = 300;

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
    starts_.push_back(length());
}

void Window::raise_soft_pieces() {
    const auto samples_in = [&](Interval time) {
        return std::span(audio_.begin() + time.start, audio_.begin() + time.end);
    };
    std::vector<float> levels;
    levels.reserve(pieces_.size());
    for (std::size_t i = 0; i < pieces_.size(); ++i)
        levels.push_back(std::sqrt(mean_power(samples_in(speech_of(i)))));
    const float least = std::max(soft_level, softest_share * *std::ranges::max_element(levels));
    for (std::size_t i = 0; i < pieces_.size(); ++i) {
        if (levels[i] >= least) continue;
        const float gain = least / std::max(levels[i], least / largest_gain);
        for (float& sample : samples_in(time_of({i, i + 1}))) sample *= gain;
    }
}

std::span<const float> Window::audio(PieceRun run) const {
    return {audio_.begin() + time_of(run).start, audio_.begin() + time_of(run).end};
}

Window Window::part(PieceRun run) const {
    Window own;
    for (std::size_t i = run.first; i < run.last; ++i) own.append(pieces_[i], audio({i, i + 1}));
    return own;
}

Interval Window::speech_of(std::size_t piece) const {
    const Samples shift = starts_[piece] - pieces_[piece].source.start;
    return {pieces_[piece].speech.start + shift, pieces_[piece].speech.end + shift};
}

Samples Window::speech_within(Interval in_clip) const {
    Samples total = 0;
    for (std::size_t i = 0; i < pieces_.size(); ++i)
        total += overlap_of(in_clip, speech_of(i)).length();
    return total;
}

std::vector<Window::Piece> Window::pieces_within(Interval in_clip) const {
    std::vector<Piece> found;
    for (std::size_t i = 0; const Piece& piece : pieces_) {
        const Samples shift = piece.source.start - starts_[i++];
        const Interval source =
            overlap_of({in_clip.start + shift, in_clip.end + shift}, piece.source);
        if (source.length() > 0) found.push_back({source, overlap_of(piece.speech, source)});
    }
    return found;
}

Interval Window::to_source_beside(std::size_t piece, Interval in_clip) const {
    Interval unbroken = pieces_[piece].source;
    for (std::size_t i = piece; i > 0 && pieces_[i - 1].source.end == unbroken.start; --i)
        unbroken.start = pieces_[i - 1].source.start;
    for (std::size_t i = piece + 1; i < pieces_.size() && pieces_[i].source.start == unbroken.end;
         ++i)
        unbroken.end = pieces_[i].source.end;
    const Samples shift = pieces_[piece].source.start - starts_[piece];
    return overlap_of({in_clip.start + shift, in_clip.end + shift}, unbroken);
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
        return std::ranges::find_if(
                   pieces_,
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

}  // namespace earful
