#include "pipeline/files/cross_talk.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace earful {
namespace {

constexpr Samples level_hop = milliseconds(10);
constexpr float no_level = -100;

// In frames.
constexpr Samples block_frames = 100;
constexpr Samples frames_ahead = 500;
constexpr Samples frames_behind = 2000;
constexpr Samples earliest_copy = -10;  // Two recorders are never quite in step.
constexpr Samples latest_copy = 60;
constexpr Samples ringing_frames = 60;
constexpr std::size_t fewest_examples = 25;
constexpr double twin_likeness = 0.85;
/// A lane's own sound is kept from this long before a run of such frames to this long after.
constexpr Samples own_run = 4;
constexpr Samples lead_in = 12;
constexpr Samples lead_out = 20;

// In dB.
constexpr float loudest_copy = -5;
constexpr float loud_range = 25;
constexpr float speech_margin = 9;
constexpr float decay_a_frame = 0.8F;  // 60 dB in 0.75 s, as in a bare room.
constexpr float steepest_rise = 10;

/// Pearson's, of pairs as they come.
class Correlation {
public:
    void add(double a, double b) {
        count_ += 1;
        a_ += a;
        b_ += b;
        aa_ += a * a;
        bb_ += b * b;
        ab_ += a * b;
    }
    double value() const {
        const double spread = (count_ * aa_ - a_ * a_) * (count_ * bb_ - b_ * b_);
        return spread > 0 ? (count_ * ab_ - a_ * b_) / std::sqrt(spread) : 0;
    }

private:
    double count_ = 0;
    double a_ = 0;
    double b_ = 0;
    double aa_ = 0;
    double bb_ = 0;
    double ab_ = 0;
};

float quantile_of(std::vector<float> values, double share) {
    const auto place = values.begin() +
                       static_cast<std::ptrdiff_t>(share * static_cast<double>(values.size() - 1));
    std::ranges::nth_element(values, place);
    return *place;
}

}  // namespace

CrossTalk::CrossTalk(std::size_t lanes) : lanes_(lanes) {
    for (Lane& lane : lanes_) lane.from.resize(lanes);
}

void CrossTalk::push(std::size_t lane, std::span<const float> samples) {
    Lane& own = lanes_[lane];
    own.waiting.insert(own.waiting.end(), samples.begin(), samples.end());
    if (lanes_.size() == 1) return;
    for (Samples at = (first_ + std::ssize(own.levels) - settled_) * level_hop;
         at + level_hop <= std::ssize(own.waiting); at += level_hop) {
        const auto frame = own.waiting.begin() + at;
        const float power = std::inner_product(frame, frame + level_hop, frame, 0.0F) / level_hop;
        own.levels.push_back(std::max(no_level, 10 * std::log10(power + 1e-20F)));
    }
}

void CrossTalk::settle(bool has_ended) {
    for (Lane& lane : lanes_) lane.output.clear();
    if (lanes_.size() == 1) return lanes_.front().output.swap(lanes_.front().waiting);
    const Frame end = first_ + std::ssize(lanes_.front().levels);
    while (has_ended ? !lanes_.front().waiting.empty()
                     : settled_ + block_frames + frames_ahead + latest_copy <= end) {
        const Interval block{settled_, settled_ + block_frames};
        const Interval around =
            overlap_of({block.start - frames_behind, block.end + frames_ahead}, {0, end});
        for (std::size_t second = 1; second < lanes_.size(); ++second) {
            for (std::size_t first = 0; first < second; ++first) learn_pair(first, second, around);
        }
        for (Lane& lane : lanes_) settle_block(lane, block, around);
        settled_ = block.end;
    }
    for (; first_ < settled_ - frames_behind - latest_copy; ++first_) {
        for (Lane& lane : lanes_) lane.levels.pop_front();
    }
}

float CrossTalk::level(const Lane& lane, Frame frame) const {
    return frame < first_ || frame >= first_ + std::ssize(lane.levels)
               ? no_level
               : lane.levels[static_cast<std::size_t>(frame - first_)];
}

float CrossTalk::quantile(const Lane& lane, Interval frames, double share) const {
    if (frames.length() == 0) return no_level;
    const auto start = lane.levels.begin() + (frames.start - first_);
    return quantile_of({start, start + frames.length()}, share);
}

float CrossTalk::rise(const Lane& lane, Frame frame) const {
    return std::clamp(level(lane, frame) - level(lane, frame - 3), -steepest_rise, steepest_rise);
}

std::vector<std::pair<CrossTalk::Frame, float>> CrossTalk::rises_in(const Lane& lane,
                                                                    Interval frames) const {
    const float loud = std::max(quantile(lane, frames, 0.99) - loud_range,
                                quantile(lane, frames, 0.05) + speech_margin);
    std::vector<std::pair<Frame, float>> rises;
    for (Frame frame = frames.start; frame < frames.end; ++frame) {
        if (level(lane, frame) > loud) rises.emplace_back(frame, rise(lane, frame));
    }
    return rises;
}

std::optional<CrossTalk::Coupling> CrossTalk::twinship(const Lane& own, const Lane& other,
                                                       Interval frames) const {
    const auto rises = rises_in(other, frames);
    for (Frame delay = earliest_copy; delay <= -earliest_copy && rises.size() >= fewest_examples;
         ++delay) {
        Correlation likeness;
        std::vector<float> gains;
        for (const auto& [frame, original] : rises) {
            gains.push_back(level(own, frame + delay) - level(other, frame));
            likeness.add(original, rise(own, frame + delay));
        }
        if (likeness.value() > twin_likeness && quantile_of(gains, 0.1) > loudest_copy - 1 &&
            quantile_of(gains, 0.9) < 1 - loudest_copy)
            return Coupling{delay, quantile_of(gains, 0.5), true};
    }
    return std::nullopt;
}

// Twins would each take the other's last syllable for the source of an echo, and both fall silent.
void CrossTalk::learn_pair(std::size_t first, std::size_t second, Interval frames) {
    std::optional<Coupling>& onwards = lanes_[second].from[first];
    std::optional<Coupling>& back = lanes_[first].from[second];
    if (const auto twin = twinship(lanes_[second], lanes_[first], frames)) {
        const bool keeps_first = twin->gain < -loudest_copy / 2;
        (keeps_first ? back : onwards).reset();
        (keeps_first ? onwards : back) =
            keeps_first ? *twin : Coupling{-twin->delay, -twin->gain, true};
        longest_delay_ = std::max(longest_delay_, std::abs(twin->delay) * level_hop);
        return;
    }
    const auto renew = [&](std::optional<Coupling>& coupling, const Lane& own, const Lane& other) {
        const auto fresh = learn(own, other, frames);
        if (fresh || (coupling && coupling->is_of_twin)) coupling = fresh;
        if (fresh) longest_delay_ = std::max(longest_delay_, fresh->delay * level_hop);
    };
    renew(onwards, lanes_[second], lanes_[first]);
    renew(back, lanes_[first], lanes_[second]);
}

// A copy rises and falls when its original does. Frames in which this lane is the louder are its
// own speech, and say nothing.
std::optional<CrossTalk::Coupling> CrossTalk::learn(const Lane& own, const Lane& other,
                                                    Interval frames) const {
    const auto rises = rises_in(other, frames);
    std::optional<Coupling> best;
    double best_likeness = 0;
    std::vector<float> gains;
    for (Frame delay = earliest_copy; delay <= latest_copy; ++delay) {
        Correlation likeness;
        gains.clear();
        for (const auto& [frame, original] : rises) {
            const float gain = level(own, frame + delay) - level(other, frame);
            if (gain > loudest_copy) continue;
            gains.push_back(gain);
            likeness.add(original, rise(own, frame + delay));
        }
        // Of so many delays, one agrees this well by chance.
        const double chance = 0.2 + 3 / std::sqrt(static_cast<double>(gains.size() + 1));
        if (gains.size() < fewest_examples || likeness.value() <= std::max(chance, best_likeness))
            continue;
        best_likeness = likeness.value();
        best = {delay, quantile_of(gains, 0.5)};
    }
    return best;
}

float CrossTalk::leak_into(const Lane& lane, Frame frame) const {
    float leak = no_level;
    for (std::size_t other = 0; other < lanes_.size(); ++other) {
        const auto& coupling = lane.from[other];
        for (Frame ago = -2; coupling && ago < ringing_frames; ++ago) {
            const float decay = decay_a_frame * static_cast<float>(std::max<Frame>(0, ago - 2));
            leak = std::max(
                leak, level(lanes_[other], frame - coupling->delay - ago) + coupling->gain - decay);
        }
    }
    return leak;
}

void CrossTalk::settle_block(Lane& lane, Interval block, Interval around) {
    const float noise = quantile(lane, around, 0.05);
    std::vector<bool> is_kept(block_frames);
    const auto keep = [&](Interval frames) {
        const Interval inside = overlap_of(frames, block);
        std::fill_n(is_kept.begin() + (inside.start - block.start), inside.length(), true);
    };
    for (Frame frame = block.start - lead_out - own_run, run = 0;
         frame < block.end + lead_in + own_run; ++frame) {
        const float leak = leak_into(lane, frame);
        if (leak <= std::max(no_level, noise - speech_margin)) keep({frame, frame + 1});
        run = level(lane, frame) > std::max(leak, noise) + speech_margin ? run + 1 : 0;
        if (run >= own_run) keep({frame + 1 - own_run - lead_in, frame + 1 + lead_out});
    }

    constexpr float fade_step = 1.0F / level_hop;
    const Samples count = std::min<Samples>(block_frames * level_hop, std::ssize(lane.waiting));
    for (Samples i = 0; i < count; ++i) {
        const float step = is_kept.begin()[i / level_hop] ? fade_step : -fade_step;
        lane.volume = std::clamp(lane.volume + step, 0.0F, 1.0F);
        lane.output.push_back(lane.volume * lane.waiting.begin()[i]);
    }
    lane.waiting.erase(lane.waiting.begin(), lane.waiting.begin() + count);
}

}  // namespace earful
