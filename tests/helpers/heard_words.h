#pragma once

#include <string>

#include "pipeline/transcript/transcript.h"
#include "support/text.h"

namespace earful::test {

/// The nth word starts at n seconds. Each sentence is a segment.
inline Transcript heard_as(const std::string& text) {
    Transcript transcript;
    transcript.timed_words = true;
    for (const std::string& spelling : split(text, ' ')) {
        const Interval time{transcript.duration, transcript.duration + milliseconds(700)};
        transcript.duration += milliseconds(1000);
        if (transcript.segments.empty() || ends_sentence(transcript.segments.back().text))
            transcript.segments.push_back({time, "", "en", {}});
        Transcript::Segment& segment = transcript.segments.back();
        segment.time.end = time.end;
        segment.text += segment.words.emplace_back(Word{' ' + spelling, time, 0.9F, {}}).text;
    }
    return transcript;
}

}  // namespace earful::test
