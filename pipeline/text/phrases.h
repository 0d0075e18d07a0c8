#pragma once

#include <map>
#include <set>

#include "pipeline/text/marks.h"
#include "pipeline/transcript/wording.h"

namespace earful {

inline constexpr std::size_t longest_term = 200;  ///< In bytes.

/// Bare forms: Müller is also Mueller and MÃ¼ller, and AT&T is also AT and T.
std::set<std::string> spellings_of(std::string_view phrase);

/// Words, parted also at figures and inner capitals, as in "Novak2024", "JNovak" and "AnnNovak".
std::vector<PlainWord> letters_and_figures(std::string_view text);

/// What a word's bare form may be without a short ending, in a script whose languages decline
/// names.
std::vector<std::string> undeclined_forms_of(const std::string& form);

/// The words that start or end with one of those bare forms, and are longer. "Dianesmith" may be
/// two names, and "Robertson" one. "dianebakes" may be a handle, but shorter names are in many
/// ordinary words. With a capital, other endings count too, as in "Kowalskiej" for Kowalska, and so
/// do false starts.
std::vector<PlainWord> longer_words_with(const std::set<std::string>& names, std::string_view text);

/// Finds phrases by their letters and digits alone, so spacing, hyphens and case do not hide them.
class Phrases {
public:
    void add(std::string_view phrase, const std::string& label, Mark::Cause cause);
    /// The name, and for a person each way of shortening or joining it.
    void add_mentions(std::string_view name, const std::string& label);
    /// One word that stands for `name`.
    void add_handle(const std::string& form, const std::string& label, const std::string& name);
    void add_all(const Phrases& other);
    /// What is taken from an address, such as "acmecorp", must go elsewhere too.
    void add_addresses_in(std::string_view text);

    void mark(std::string_view text, std::vector<Mark>& marks) const;
    /// Takes the whole of a word with escapes, if reading them shows a further phrase.
    void mark_escaped(std::string_view text, std::vector<Mark>& marks) const;

private:
    using Known = std::map<std::string, Mark>;

    void mark_joined(std::span<const PlainWord> words, std::vector<Mark>& marks) const;
    /// Null unless `form` is two phrases run together, as "dianemiller" is, or a long one and a
    /// common word.
    const Mark* first_of_two_in(const std::string& form) const;
    /// Null unless `form` is a handle, or a long phrase with any one letter before or after it.
    const Mark* beside_initial_in(const std::string& form) const;
    /// Null unless `form` is a phrase after a title, as "drmiller" is.
    const Mark* after_title_in(std::string_view form) const;
    /// Null unless `form` is a phrase with a short ending.
    const Mark* before_ending_in(const std::string& form) const;
    /// Null unless `form` is a phrase with a letter three times or more, as "diaaane" is.
    const Mark* drawn_out_in(const std::string& form) const;
    /// Web addresses, handles and hashtags run words together, as in "#teamsheila".
    void mark_in_addresses(std::string_view text, std::vector<Mark>& marks) const;
    const Mark* known_within(const std::string& form) const;
    Known::const_iterator singular_of(std::string_view form) const;

    Known known_;
    Known handles_;  ///< Only whole words match these, or "Tom a call" would hold "toma".
};

/// From "Jos%C3%A9" and "Jos&eacute;" to "José". The text is valid UTF-8.
std::string without_escapes(std::string_view text);

}  // namespace earful
