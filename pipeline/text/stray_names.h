#pragma once

#include <set>
#include <string>

#include "pipeline/style/restyler.h"
#include "pipeline/transcript/formats/transcript_formats.h"
#include "pipeline/transcript/transcript.h"
#include "support/observer.h"

// A name that leaves a transcript's text must not stay in its other fields.
namespace earful {

/// Restyles the words. The replacements also apply to the speakers' names and to what is unspoken,
/// and the names that they take away are added to `edited_out`. One that finds nothing in the file
/// at `path` gets a warning.
void restyle_everywhere(Transcript& transcript, Style style,
                        const std::vector<Replacement>& replacements, const std::string& path,
                        Observer& observer);

/// Those that `text` holds as words, in the order of the alphabet.
std::vector<std::string> names_held_in(std::string_view text,
                                       const std::vector<std::string>& names);
inline bool holds_any_of(std::string_view text, const std::vector<std::string>& names) {
    return !names_held_in(text, names).empty();
}
inline bool holds_edited_out(std::string_view text, const Transcript& transcript) {
    return holds_any_of(text, transcript.edited_out);
}

/// For a transcript that was edited in memory, and had that `text` and those `speakers` before.
/// This adds to its lists of names, and warns of a name that stays as a speaker's.
void find_names_changed_from(std::string_view text, const std::set<std::string>& speakers,
                             Transcript& transcript, Observer& observer);

/// Of the names in `made_rarer` that the text or a speaker still has, however they are spelt or
/// joined.
void warn_of_mentions_left(const Transcript& transcript, Observer& observer);

/// Of the `longer_words_with` those names, such as handles, but for any among the `pseudonyms`.
void warn_of_handles(std::string_view text, const std::vector<std::string>& names,
                     std::string_view pseudonyms, Observer& observer);

/// Whether a file's name holds one, though its words may run together.
bool is_named_for(std::string_view stem, const std::vector<std::string>& names);

/// Whether it holds one that has left the transcript, or a spelling that sounds the same and is not
/// the transcript's own.
bool is_named_for_one_gone(std::string_view stem, const Transcript& transcript);

/// An edit may leave no trace, as on another machine. This tells of a word in a `path` that may be
/// a name, if `text` lacks it. `place` says where that path is written.
void tell_of_unspoken_word_in(const std::string& path, std::string_view place,
                              std::string_view text, Observer& observer);

/// A document's title: `stem`, unless that holds one.
std::string title_for(const std::string& stem, const Transcript& transcript);

/// Drops whatever else JSON holds, such as the source and unspoken passages, if it has one.
void drop_stray_names(Transcript& transcript, Observer& observer);

/// The transcript in that format, with none in its title or other fields, and a warning of any
/// mentions that are left.
std::string without_stray_names(Transcript transcript, const TranscriptFormat& format,
                                Presentation presentation, Observer& observer);

}  // namespace earful
