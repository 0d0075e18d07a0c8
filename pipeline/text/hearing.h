#pragma once

#include <span>
#include <vector>

#include "pipeline/text/marks.h"

// Compares a transcript with what a recogniser hears, to find speech that it lacks.
namespace earful {

/// How what a recogniser heard in a recording differs from a transcript that is to be redacted.
struct Hearing {
    /// Whether enough of the same words come at the same times.
    bool fits = false;
    /// In the heard text, and in order: what the transcript marks, and what it does not account
    /// for, such as a sentence that was deleted or a name that was changed by hand.
    std::vector<Mark> marks;
    /// Speech that has words in neither.
    std::vector<Interval> gaps;
    /// Of the timed names that the transcript has where no word was left over to be them.
    std::vector<Interval> unheard_names;
    /// Of the words such as "and" that are heard and not written, which an editor may drop.
    std::vector<Interval> little_words{};
};

inline constexpr const char* untranscribed_label = "UNTRANSCRIBED";

/// Both documents must have times. `secrets` are phrases that must not stay.
Hearing compare_hearing(const Document& written, std::span<const Mark> marks, const Document& heard,
                        const RedactionRequest& secrets);

/// The `unheard_names` that all have. One channel or source lacks every name that another says.
std::vector<Interval> names_unheard_in_all(std::span<const Hearing> hearings);

/// A name may sound just like one, so the user is told of those that the `silences` leave audible.
void tell_of_little_words(std::vector<Interval> times, std::vector<Interval> silences,
                          Observer& observer);

/// The text of `heard`. One of Earful's transcripts may be of only a part of its recording, so for
/// that, it is what lies from its first to its last segment or gap.
std::string heard_in_part_of(const Transcript& written, const Document& heard);

/// The transcript's own gaps that may hold speech.
std::vector<Interval> speech_gaps(const Transcript& transcript);

}  // namespace earful
