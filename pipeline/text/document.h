#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "pipeline/transcript/transcript.h"
#include "support/observer.h"
#include "support/text_span.h"

namespace earful {

/// Text to read, and the way from any part of it to the audio's clock. Immutable.
class Document {
public:
    /// `source` is the file that it came from.
    Document(Transcript transcript, std::string source);
    /// Valid UTF-8 that has no times.
    Document(std::string text, std::string source);

    const std::string& source() const { return source_; }
    const std::string& text() const { return text_; }
    /// Null for plain text. A segment has words only if they spell its text.
    const Transcript* transcript() const { return transcript_ ? &*transcript_ : nullptr; }

    /// Where a segment's text lies, with any space before it.
    TextSpan span_of_segment(std::size_t index) const { return segments_[index]; }
    /// Of the words that it touches, or of whole segments where words have no times.
    std::optional<Interval> time_of(TextSpan span) const;
    /// The same, with the pauses on either side.
    std::optional<Interval> room_around(TextSpan span) const;
    /// How many code points come before that byte.
    std::size_t characters_before(std::size_t place) const;

    /// Who says its start. Empty if that is not known.
    std::string speaker_at(TextSpan span) const;
    std::set<std::string> named_speakers() const;

private:
    friend Document read_document(const std::string& path, Observer& observer);

    struct Stretch {
        TextSpan span;
        Interval time;
    };

    void index_characters();
    std::span<const Stretch> stretches_in(TextSpan span) const;

    std::string source_;
    std::optional<Transcript> transcript_;
    std::string text_;
    std::vector<TextSpan> segments_;
    std::vector<Stretch> stretches_;
    std::vector<std::size_t> characters_;  ///< Before each block of bytes.
};

/// Whether the path is to be read as text, and not heard: by its extension, or "-".
bool is_text_input(const std::string& path);

/// Reads JSON, events, SubRip, WebVTT or plain text. Throws Error, naming the line.
Document read_document(const std::string& path, Observer& observer);
/// The same for a file's content, once it is UTF-8.
Document parse_document(std::string_view content, const std::string& path, Observer& observer);

/// The text models know no other language.
void warn_unless_english(const Document& document, Observer& observer);

/// Whether it is what a split channel is called.
bool is_channel(const std::string& speaker);
/// As opposed to a source, a channel or a number.
bool is_named_speaker(const std::string& speaker);
std::set<std::string> named_among(std::set<std::string> speakers);

/// Earful's own documents start with a title, and then a time. Empty for any other text.
std::string title_in(const std::string& text);

/// A plain text without the words that are struck out in it, and without Markdown's marks.
std::string intended_text_of(const Document& document, Observer& observer);

/// Of the same length, with a stop after each paragraph that lacks one. A model sees no line ends,
/// so a heading's last name would run on into the next paragraph, or into a speaker's label.
std::string text_for_entities(const Document& document);

}  // namespace earful
