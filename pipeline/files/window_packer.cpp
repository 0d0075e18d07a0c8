#include "pipeline/files/window_packer.h"

#include <algorithm>
#include <utility>

#include "support/power.h"

namespace earful {
namespace {

/// Pauses this long mostly end sentences, so longer ones are no better to cut at.
constexpr Samples sentence_pause = milliseconds(700);

}  // namespace

// A recogniser cannot hear how long a shortened pause was, and may run one phrase across it.
WindowLimits WindowLimits::suited_to(const Capabilities& can, Samples longest_phrase) {
    if (!can.takes_language) return generous(can.longest_clip);
    if (can.times_words) return full(can.longest_clip);
    return phrases(std::min(longest_phrase, can.longest_clip), can.longest_clip);
}

WindowLimits WindowLimits::full(Samples length) {
    return {length, length / 3, milliseconds(5000), length / 3};
}

WindowLimits WindowLimits::generous(Samples length) {
    WindowLimits limits = full(length);
    limits.masked_reach = length / 12;
    limits.gate_threshold = 0.2F;
    limits.padding = milliseconds(300);  // Its gate clips less.
    return limits;
}

// No pause is shortened by much, so words that are spread over a phrase stay near their place.
WindowLimits WindowLimits::phrases(Samples length, Samples longest_clip) {
    return {length, longest_clip / 2, milliseconds(1200), length};
}

WindowPacker::WindowPacker(const WindowLimits& limits)
    : limits_(limits),
      padding_(std::min(limits.padding, limits.length / 8)),
      reach_(std::max(padding_, limits.masked_reach)) {}

std::vector<Window> WindowPacker::push(std::span<const float> samples,
                                       std::span<const SpeechSegment> segments, Samples settled) {
    std::vector<Window> windows;
    history_.append(samples);
    for (const SpeechSegment& segment : segments) {
        pad_waiting(segment.time.start, windows);
        waiting_ = segment;
    }
    if (waiting_ && settled >= waiting_->time.end + std::max(2 * reach_, sentence_pause)) {
        pad_waiting(std::nullopt, windows);
    }
    history_.release_before((waiting_ ? waiting_->time.start : settled) - reach_);
    return windows;
}

std::vector<Window> WindowPacker::finish() {
    std::vector<Window> windows;
    pad_waiting(std::nullopt, windows);
    if (!queue_.empty()) windows.push_back(take(queue_.size()));
    return windows;
}

void WindowPacker::pad_waiting(std::optional<Samples> next_start, std::vector<Window>& windows) {
    if (!waiting_) return;
    const Interval speech = std::exchange(waiting_, std::nullopt)->voiced();
    const Samples pause =
        next_start ? *next_start - speech.end : std::max(2 * reach_, sentence_pause);
    const Interval room{std::max(used_until_, speech.start - reach_),
                        std::min(speech.end + std::min(pause / 2, reach_), history_.end())};
    const Samples before = masked_length(speech, {room.start, speech.start});
    const Samples after = masked_length(speech, {speech.end, room.end});
    const Interval source =
        overlap_of({speech.start - before - padding_, speech.end + after + padding_}, room);
    if (!queue_.empty() && speech.start - queue_.back().piece.speech.end > limits_.longest_pause) {
        windows.push_back(take(queue_.size()));
    }
    // The next piece takes up where this one ends, unless the pause is too long for both paddings.
    used_until_ = source.end;
    const auto audio = history_.view(source);
    queue_.push_back({{source, speech, before + after}, {audio.begin(), audio.end()}, pause});
    queued_length_ += source.length();
    while (queued_length_ > limits_.length) windows.push_back(take(best_cut()));
}

Samples WindowPacker::masked_length(Interval speech, Interval beside) const {
    constexpr Samples step = milliseconds(400);
    constexpr float loud_share = 0.1F;  // Of the power: 10 dB under the speech.
    if (limits_.masked_reach == 0 || speech.length() <= 0 || beside.length() <= 0) return 0;
    const float loud = loud_share * mean_power(history_.view(speech));
    Samples length = 0;
    for (; length + step <= beside.length(); length += step) {
        const Samples start =
            beside.start == speech.end ? beside.start + length : beside.end - length - step;
        if (mean_power(history_.view({start, start + step})) <= loud) return length;
    }
    return length;
}

// A fuller window saves time, and a longer pause saves errors.
std::size_t WindowPacker::best_cut() const {
    std::size_t best = 1;
    Samples best_score = 0;
    Samples length = 0;
    for (std::size_t i = 0; i < queue_.size(); ++i) {
        length += queue_[i].piece.source.length();
        if (length > limits_.length) break;
        const Samples pause = std::min(queue_[i].pause_after, sentence_pause);
        const Samples score = length + limits_.pause_worth * pause / sentence_pause;
        if (score >= best_score) {
            best = i + 1;
            best_score = score;
        }
    }
    return best;
}

Window WindowPacker::take(std::size_t count) {
    Window window;
    for (; count > 0; --count) {
        window.append(queue_.front().piece, queue_.front().audio);
        queue_.pop_front();
    }
    queued_length_ -= window.length();
    return window;
}

}  // namespace earful
