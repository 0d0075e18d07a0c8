#pragma once

#include <string>
#include <vector>

#include "common.h"

// A transcript as plain data, which can be read from a file and written in any format.
namespace earful::v1 {

struct Word {
    std::string text;  ///< With the space before it, if there is one.
    double start = 0;
    double end = 0;
    float probability = 0;
};

/// A sentence, or part of a long one.
struct Segment {
    std::string text;  ///< With the space before it, if there is one.
    double start = 0;
    double end = 0;
    std::string language;
    std::string speaker;  ///< Empty if there was one source.
    std::vector<Word> words;
    std::string model{};            ///< Empty unless several wrote the transcript.
    bool starts_paragraph = false;  ///< In a text that was aligned.
};

/// Speech that has no text, or audio that is missing.
struct Gap {
    double start = 0;
    double end = 0;
    std::string reason;
    std::string speaker;
};

/// The members are those of the JSON format.
struct EARFUL_API Transcript {
    std::string source;
    double duration = 0;
    std::string model;
    std::string precision;
    std::string vad;
    std::string task;
    std::string timing;
    std::string language;
    std::vector<Segment> segments;
    std::vector<Gap> gaps;
    unsigned track = 0;      ///< From 1 among the source's audio tracks. Zero if it is not known.
    std::string channels{};  ///< "mix" or "split", if the track is known.
    /// These two are not in JSON. They hold what `earful export` would say of a text that was read
    /// or parsed: of edits that are not used, and of which copy of the words was followed.
    std::vector<std::string> warnings{};
    std::vector<std::string> notices{};

    /// Reads saved JSON, or a live session's events. Throws Error.
    static Transcript read(const std::string& path);
    /// The same for what such a file holds.
    static Transcript parse(const std::string& text);

    std::string text() const;
    /// Words follow any edit of their segment's text, and a name that it takes out leaves `source`.
    /// `name` is any format of `earful export`. An html page holds no sound. Throws Error.
    std::string format(const std::string& name) const;
};

}  // namespace earful::v1
