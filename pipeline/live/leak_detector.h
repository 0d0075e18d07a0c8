#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <span>
#include <vector>

#include "features/kaldi_fbank.h"
#include "support/clock.h"

namespace earful {

/// Finds the 10 ms frames in which a microphone hears only what the loudspeakers play.
///
/// It learns the delay between the two, and the room's gain in each band. A frame leaks when the
/// system audio, so delayed and scaled, accounts for nearly all its sound. It changes no audio.
class LeakDetector {
public:
    void hear_microphone(std::span<const float> samples);
    void hear_system(std::span<const float> samples);

    /// Pass over more silence, after some seconds of it.
    void skip_microphone(std::int64_t frames);
    void skip_system(std::int64_t frames) { system_.delay(frames); }

    /// How many of the microphone's frames have been judged. That waits a little for the system's.
    std::int64_t frames() const { return first_verdict_ + std::ssize(verdicts_); }
    bool is_leak(std::int64_t frame) const { return verdict(frame) == Verdict::leak; }
    /// Whether there is leaked sound in `time`, and next to none of the microphone's own.
    bool holds_only_leak(Interval time) const;

private:
    static constexpr std::size_t bands = 16;
    // Delays in frames. The two clocks are only roughly aligned, so the microphone may seem early.
    static constexpr std::int64_t least_delay = -15;
    static constexpr std::int64_t greatest_delay = 50;

    using Levels = std::array<float, bands>;  ///< dB
    enum class Verdict : std::uint8_t { quiet, own, leak };

    struct Frame {
        Levels level{};
        Levels rise{};     ///< Over the last two frames.
        Levels ringing{};  ///< The level as a room would prolong it.
    };

    /// One stream's latest frames.
    class Track {
    public:
        void hear(std::span<const float> samples);
        std::int64_t end() const { return first_ + std::ssize(frames_); }
        /// Silence, if it is not held.
        const Frame& at(std::int64_t frame) const;
        void release_before(std::int64_t frame);
        void delay(std::int64_t frames) { first_ += frames; }

    private:
        KaldiFbank fbank_;
        std::vector<float> features_;
        std::deque<Frame> frames_;
        std::int64_t first_ = 0;
    };

    void judge_ready_frames();
    std::int64_t track_delay(std::int64_t frame);
    void learn_gains(std::int64_t delay);
    Levels played_near(std::int64_t frame) const;
    Verdict judge(const Levels& heard, const Levels& played);
    Verdict verdict(std::int64_t frame) const;

    Track microphone_;
    Track system_;
    std::array<float, greatest_delay - least_delay + 1> delay_scores_{};
    std::deque<std::int64_t> examples_;  ///< Recent frames in which the system was playing.
    Levels gains_{};
    Levels noise_{};
    std::deque<Verdict> verdicts_;
    std::int64_t first_verdict_ = 0;
};

}  // namespace earful
