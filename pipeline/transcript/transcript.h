#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "support/clock.h"
#include "support/gap_reason.h"
#include "support/modes.h"
#include "support/word.h"

// The result of transcribing. It knows nothing of models.
namespace earful {

inline bool is_language_gap(const std::string& reason) {
    return reason.starts_with(gap_reason::language);
}

/// Speech that overlaps by no more than this has only had its times rounded.
inline constexpr Samples overlap_slack = milliseconds(20);

/// All times are on the source's clock.
struct Transcript {
    struct Segment {
        Interval time;
        std::string text;  ///< With the space before it, if there is one.
        std::string language;
        std::vector<Word> words;
        std::string speaker{};  ///< Empty if there was one source.
        std::string model{};    ///< Empty unless several wrote the transcript.
        /// Where a person's text does. If no segment does, paragraphs follow the pauses.
        bool starts_paragraph = false;

        /// A segment is a sentence. One that is long, or lacks punctuation, ends at a lesser break.
        bool ends_at_pause(Samples pause) const;
    };

    /// Speech that has no text.
    struct Gap {
        Interval time;
        std::string reason;
        std::string speaker{};
    };

    struct Unspoken {
        Samples place = 0;  ///< Where it would have been said.
        std::string text;
    };

    std::string source;
    Samples duration = 0;
    std::string model;
    Precision precision = Precision::int8;
    std::string gate;  ///< The one that really ran.
    Task task = Task::transcribe;
    bool timed_words = false;
    std::string language;  ///< Empty if it was to be detected and there was no speech.
    std::vector<Segment> segments;
    std::vector<Gap> gaps;
    std::size_t track = 0;  ///< From 1 among the source's audio tracks. Zero if it is not known.
    bool has_split_channels = false;
    /// Of an aligned text: its passages that are not spoken.
    std::optional<std::vector<Unspoken>> unspoken{};
    /// Names that an edit or a replacement has just taken out of the text. It is never written.
    std::vector<std::string> edited_out{};
    std::vector<Interval> edited_out_at{};  ///< Where timed words had them.
    /// Names that an edit by hand has taken out of at least one place. It is never written either.
    std::vector<std::string> made_rarer{};
    /// Names that have left the text, though it has their spelling as an ordinary word, such as
    /// "the bill", or as a pseudonym. They go from titles and paths, and are not sought in other
    /// texts.
    std::vector<std::string> left_as_twins{};
    std::vector<std::string> pseudonyms{};  ///< Names that such an edit has brought in.

    std::string text() const;
    /// Sorts segments and gaps by time, joins gaps that touch, and rounds times as output does.
    /// Without a language, it takes the one that is spoken longest.
    void put_in_order();
    /// Gives `model` to the one that wrote longest, and leaves segments theirs only if they differ.
    void credit_models();
    /// Whether speech was left out for want of a model, which a later run may have.
    bool awaits_a_model() const;
};

/// Valid UTF-8, with each speaker's name once.
std::string names_of_speakers_in(const Transcript& transcript);
std::string text_and_speakers(const Transcript& transcript);

/// Its `edited_out` and `left_as_twins`.
std::vector<std::string> names_gone_from(const Transcript& transcript);

/// An empty one stands for segments that have none.
std::set<std::string> speakers_in(const Transcript& transcript);

}  // namespace earful
