#include "pipeline/live/leak_detector.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace earful {
namespace {

constexpr auto hop = static_cast<Samples>(KaldiFbank::hop);
/// Levels count from this many dB of Kaldi's scale, about what rounding to 16 bits leaves.
constexpr float least_level = 30;
constexpr float playing_level = 25;
/// A room's sound dies away by at least this much a frame: 60 dB in 0.75 s.
constexpr float room_decay = 0.8F;
constexpr float largest_rise = 12;
constexpr float delay_memory = 0.998F;  // Per frame: about 5 s.

constexpr std::int64_t remembered_frames = 400;
constexpr std::int64_t relearn_every = 5;
/// The microphone's own sound only ever raises it above the leak, so a low quantile finds the gain.
constexpr std::ptrdiff_t gain_percentile = 40;
/// A band is the microphone's own when it is this far above both leak and noise.
constexpr float own_margin = 9;
constexpr float own_share = 0.35F;
constexpr float noise_rise = 0.02F;

/// A system source that stalls holds up the microphone for this many frames at most.
constexpr std::int64_t longest_wait = 100;
constexpr std::size_t remembered_verdicts = 60'000;

float amplitude_of(float decibels) {
    return std::exp(decibels * std::numbers::ln10_v<float> / 20);
}

}  // namespace

void LeakDetector::Track::hear(std::span<const float> samples) {
    constexpr std::size_t group = KaldiFbank::bins / bands;
    features_.clear();
    fbank_.push(samples, features_);
    for (auto bin = features_.begin(); bin != features_.end();) {
        Frame frame;
        for (std::size_t band = 0; band < bands; ++band, bin += group) {
            const float power = std::transform_reduce(bin, bin + group, 0.0F, std::plus{},
                                                      [](float log) { return std::exp(log); });
            const float level = std::max(0.0F, 10 * std::log10(power) - least_level);
            frame.level[band] = level;
            frame.rise[band] =
                std::clamp(level - at(end() - 2).level[band], -largest_rise, largest_rise);
            frame.ringing[band] = std::max(level, at(end() - 1).ringing[band] - room_decay);
        }
        frames_.push_back(frame);
    }
}

const LeakDetector::Frame& LeakDetector::Track::at(std::int64_t frame) const {
    static const Frame silence;
    return frame < first_ || frame >= end() ? silence
                                            : frames_[static_cast<std::size_t>(frame - first_)];
}

void LeakDetector::Track::release_before(std::int64_t frame) {
    for (; first_ < frame && !frames_.empty(); ++first_) frames_.pop_front();
}

void LeakDetector::hear_microphone(std::span<const float> samples) {
    microphone_.hear(samples);
    judge_ready_frames();
}

void LeakDetector::hear_system(std::span<const float> samples) {
    system_.hear(samples);
    judge_ready_frames();
}

void LeakDetector::skip_microphone(std::int64_t frames) {
    microphone_.delay(frames);
    first_verdict_ += frames;
}

void LeakDetector::judge_ready_frames() {
    const std::int64_t ready = std::clamp(system_.end() + least_delay - 2,
                                          microphone_.end() - longest_wait, microphone_.end());
    for (std::int64_t frame = frames(); frame < ready; ++frame) {
        const std::int64_t delay = track_delay(frame);
        const Levels played = played_near(frame - delay);
        if (*std::ranges::max_element(played) > playing_level) examples_.push_back(frame);
        while (!examples_.empty() && examples_.front() < frame - remembered_frames)
            examples_.pop_front();
        if (frame % relearn_every == 0 || std::ssize(examples_) < 10 * relearn_every)
            learn_gains(delay);
        verdicts_.push_back(judge(microphone_.at(frame).level, played));
    }
    for (; verdicts_.size() > remembered_verdicts; ++first_verdict_) verdicts_.pop_front();
    microphone_.release_before(frames() - remembered_frames - 1);
    system_.release_before(
        std::max(frames() - remembered_frames - 2 * greatest_delay,
                 system_.end() - static_cast<std::int64_t>(remembered_verdicts)));
}

// Onsets survive any room and loudspeaker, so the delay is the one at which they coincide best.
std::int64_t LeakDetector::track_delay(std::int64_t frame) {
    const Levels& heard = microphone_.at(frame).rise;
    for (std::int64_t delay = least_delay; float& score : delay_scores_) {
        const Levels& played = system_.at(frame - delay++).rise;
        score =
            std::inner_product(heard.begin(), heard.end(), played.begin(), score * delay_memory);
        if (std::abs(score) < 1e-3F) score = 0;  // Denormals are slow.
    }
    return least_delay + (std::ranges::max_element(delay_scores_) - delay_scores_.begin());
}

LeakDetector::Levels LeakDetector::played_near(std::int64_t frame) const {
    Levels played = system_.at(frame - 1).ringing;
    for (const std::int64_t near : {frame, frame + 1}) {
        std::transform(played.begin(), played.end(), system_.at(near).ringing.begin(),
                       played.begin(), [](float a, float b) { return std::max(a, b); });
    }
    return played;
}

void LeakDetector::learn_gains(std::int64_t delay) {
    std::vector<std::pair<float, float>> pairs;  // What was played, and the gain that it implies.
    for (std::size_t band = 0; band < bands && !examples_.empty(); ++band) {
        pairs.clear();
        for (const std::int64_t frame : examples_) {
            const float played = system_.at(frame - delay).ringing[band];
            pairs.emplace_back(played, microphone_.at(frame).level[band] - played);
        }
        // Only the louder half stands clear of the microphone's noise.
        const auto louder = pairs.begin() + std::ssize(pairs) / 2;
        std::nth_element(pairs.begin(), louder, pairs.end());
        const auto typical = louder + (pairs.end() - louder) * gain_percentile / 100;
        std::nth_element(louder, typical, pairs.end(),
                         [](const auto& a, const auto& b) { return a.second < b.second; });
        gains_[band] = typical->second;
    }
}

LeakDetector::Verdict LeakDetector::judge(const Levels& heard, const Levels& played) {
    float own = 0;
    float total = 0;
    for (std::size_t band = 0; band < bands; ++band) {
        noise_[band] =
            frames() == 0 ? heard[band] : std::min(heard[band], noise_[band] + noise_rise);
        if (heard[band] <= noise_[band] + own_margin) continue;
        const float amplitude = amplitude_of(heard[band]);
        total += amplitude;
        if (heard[band] > played[band] + gains_[band] + own_margin) own += amplitude;
    }
    const bool playing = !examples_.empty() && examples_.back() == frames();
    if (own > own_share * total || (total > 0 && !playing)) return Verdict::own;
    return playing ? Verdict::leak : Verdict::quiet;
}

LeakDetector::Verdict LeakDetector::verdict(std::int64_t frame) const {
    if (frame < first_verdict_ || frame >= frames()) return Verdict::own;
    return verdicts_[static_cast<std::size_t>(frame - first_verdict_)];
}

bool LeakDetector::holds_only_leak(Interval time) const {
    constexpr std::int64_t slack = 10;  // Frames: the error in a word's times.
    constexpr int stray_frames = 3;
    int own = 0;
    int leaked = 0;
    const std::int64_t last = std::min(frames(), time.end / hop + slack);
    for (std::int64_t frame = std::max<std::int64_t>(0, time.start / hop - slack); frame < last;
         ++frame) {
        own += verdict(frame) == Verdict::own ? 1 : 0;
        leaked += verdict(frame) == Verdict::leak ? 1 : 0;
    }
    return leaked > own && own <= stray_frames;
}

}  // namespace earful
