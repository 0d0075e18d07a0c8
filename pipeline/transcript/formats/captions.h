#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "pipeline/transcript/transcript.h"
#include "support/observer.h"

// From cues as they were shown to what was said, and by whom.
namespace earful {

struct Caption {
    struct Line {
        std::string speaker;
        std::string text;  ///< Not empty.
    };

    Interval time;
    std::string markup;  ///< The cue as it stands in its file, with LF between its lines.
    std::vector<Line> lines{};
};

/// As HTML, Markdown or Unicode's overlay strikes them out.
std::string without_struck_words(std::string_view text);

/// A cue's lines without their markup. A change of `<v>` voice also starts one.
std::vector<Caption::Line> lines_in_cue(std::string_view markup);

/// With the characters that HTML's references stand for.
std::string unescaped(std::string_view text);

/// A segment for each speaker in each caption. Labels such as "Ann Lee:" become speakers, and what
/// rolling captions show again is there once.
std::vector<Transcript::Segment> speech_in(std::vector<Caption> captions, const std::string& file,
                                           Observer& observer);

/// A cue's or a segment's text as its file has it, with any space before it.
struct RawText {
    Interval time;
    std::string text;
};

/// Which of them go on with the word before. whisper.cpp cuts words into tokens, and puts a space
/// only before those that start one.
std::vector<bool> find_cut_words(std::span<const RawText> texts);

/// "Ann" for "Ann [laughing]". Both are one speaker if the name also opens a turn by itself.
/// A remark with a capital may be a name, and stays.
std::string without_remark(const std::string& label);

/// The labels that open the turns of a plain text, by the same rule.
std::set<std::string> speakers_labelled_in(std::string_view text);

}  // namespace earful
