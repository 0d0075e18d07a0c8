#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "models/speech_detector.h"
#include "models/speech_model.h"

// Speech whose samples say which word they are, with a gate and a recogniser that read them. Words
// count from 1, and word 7 is written " w7".
namespace earful::test {

class Script {
public:
    static constexpr Samples word_length = milliseconds(300);

    Script& say(int words);
    Script& pause(int length_in_milliseconds);

    const std::vector<float>& audio() const { return audio_; }
    std::size_t words() const { return times_.size(); }
    Interval time_of(std::size_t word) const { return times_.at(word - 1); }
    std::string text() const;

private:
    std::vector<float> audio_;
    std::vector<Interval> times_;
};

class ScriptedDetector final : public DetectorModel {
public:
    std::unique_ptr<SpeechDetector> open(const DetectorOptions& options) const override;
};

/// Has a real model's faults: it garbles a word that the clip's end cuts, hears one that the start
/// cuts, and gets every time a little wrong.
class ScriptedRecogniser final : public SpeechModel {
public:
    explicit ScriptedRecogniser(bool times_words = true);

    const Capabilities& capabilities() const { return capabilities_; }
    std::unique_ptr<ClipStream> open_clip() const override;

    std::set<Token> unheard;
    Token loops_at = 0;  ///< After a prefix, it repeats this word until it is cut off.

private:
    Capabilities capabilities_;
};

}  // namespace earful::test
