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
};

inline constexpr const char* untranscribed_label = "UNTRANSCRIBED";

/// Both documents must have times. `secrets` are phrases that must not stay.
Hearing compare_hearing(const Document& written, std::span<const Mark> marks, const Document& heard,
                        const RedactionRequest& secrets);

/// The `unheard_names` that all have. One channel or source lacks every name that another says.
std::vector<Interval> names_unheard_in_all(std::span<const Hearing> hearings);

/// The transcript's own gaps that may hold speech.
std::vector<Interval> speech_gaps(const Transcript& transcript);

}  // namespace earful
