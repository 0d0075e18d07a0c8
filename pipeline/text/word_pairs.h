#pragma once

#include <span>
#include <string>
#include <vector>

#include "pipeline/text/marks.h"
#include "pipeline/transcript/wording.h"

// Pairs the words of a transcript with those that a recogniser hears.
namespace earful {

/// Subtitles come up about this early or late at the most.
inline constexpr Samples subtitle_slack = milliseconds(1500);

struct TimedWord {
    TextSpan span;
    std::string form;
    Interval time;
    bool is_marked = false;
    /// It stands in brackets, as "[inaudible]" or "[PERSON]" does, so it spells nothing spoken.
    bool is_remark = false;
    bool has_capital = false;
    /// It is spelt as a name may be, or its capital cannot be that of a sentence's start.
    bool is_name = false;
    bool is_shouted = false;          ///< It is all in capitals, as some captions are.
    const TimedWord* twin = nullptr;  ///< In the other text.

    bool is_little() const {
        return !is_name &&
               (is_common_word(form) || is_filler(form) || (form.size() == 1 && form[0] > '9'));
    }
};
using TimedWords = std::vector<TimedWord>;

/// The document must have times.
TimedWords timed_words(const Document& document, std::span<const Mark> marks);

/// Gives twins to words that have none: by spelling and time, and not by order, which differs where
/// people talk at once.
void pair_up(TimedWords& written, TimedWords& heard, Samples slack);

/// A pseudonym may be the real name of someone who is spoken of nearby, and is then paired with the
/// wrong word. This marks each heard name in whose place, by its neighbours, the text has another,
/// or none, and takes its twin away.
void mark_displaced_names(const TimedWords& written, TimedWords& heard);

/// Remarks are left out.
std::vector<TimedWord*> without_twins_by_time(TimedWords& words);

/// A pseudonym may differ from its name by one letter. If two forms sound the same, the sound tells
/// no more than the text.
bool are_one_name(const std::string& a, const std::string& b);

}  // namespace earful
