#include "pipeline/clarity.h"

#include <fmt/format.h>

namespace earful {

void Clarity::add(std::span<const Word> words) {
    for (const Word& word : words) {
        clear_ += word.probability * static_cast<double>(word.time.length());
        speech_ += word.time.length();
    }
}

void Clarity::add_gap(Interval time, const std::string& reason) {
    if (reason == gap_reason::noise || reason == gap_reason::unrecognised) speech_ += time.length();
}

bool Clarity::is_poor() const {
    constexpr double least_clarity = 0.7;
    constexpr Samples least_speech = milliseconds(2000);
    return speech_ >= least_speech && clear_ < least_clarity * static_cast<double>(speech_);
}

bool is_unclear(const Transcript& transcript) {
    Clarity clarity;
    for (const Transcript::Segment& segment : transcript.segments) {
        if (segment.words.empty()) return false;
        clarity.add(segment.words);
    }
    for (const Transcript::Gap& gap : transcript.gaps) clarity.add_gap(gap.time, gap.reason);
    return clarity.is_poor();
}

std::string unclear_warning(const std::string& model, const std::string& source) {
    return fmt::format(
        "{} made little of {}; if that is in a language which it lacks, give -l, as in -l ja",
        model, source);
}

}  // namespace earful
