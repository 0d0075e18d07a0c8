#include "pipeline/text/names.h"

#include <algorithm>

#include "pipeline/text/phrases.h"
#include "pipeline/transcript/wording.h"
#include "support/text.h"

namespace earful {
namespace {

/// Nothing for what is too long to be a name.
std::vector<std::string> forms_in(std::string_view name) {
    constexpr std::size_t most_words = 8;
    std::vector<std::string> forms;
    for (PlainWord& word : plain_words(name)) {
        if (!word.form.empty()) forms.push_back(std::move(word.form));
    }
    if (forms.size() > most_words) forms.clear();
    return forms;
}

bool is_telling(const std::string& form) {
    constexpr std::string_view titles_and_roles =
        " mr mrs ms miss dr doctor sir prof professor saint st the of de van von speaker guest "
        "host "
        "interviewer interviewee moderator participant presenter narrator caller user unknown "
        "external question answer respondent patient client note date subject title "
        "she her he him his they them sheher hehim theythem iphone ipad ";
    return form.size() >= 2 && !is_among(form, titles_and_roles) &&
           form.find_first_not_of("0123456789") != std::string::npos;
}

/// Some titles and roles are names too: in "Van Nguyen" and "Sarah Guest", though not in "Jan van
/// Berg" and "Sarah (Guest)".
bool serves_as_name(std::span<const PlainWord> words, std::size_t at, std::string_view name) {
    const PlainWord& word = words[at];
    const bool is_last = at + 1 == words.size();
    if (is_among(word.form, " de van von "))
        return at == 0 || is_last || word.span.in(name) != word.form;
    if (at == 0 ||
        !is_among(word.form, " miss doctor saint guest host patient client note date title "))
        return false;
    return is_telling(words[at - 1].form) && word.span.from == words[at - 1].span.to + 1;
}

}  // namespace

bool means_people(std::string_view label) {
    return is_among(bare_form(label), " person persons per people name names ");
}

std::vector<std::string> parts_of_name(std::string_view name) {
    std::vector<std::string> parts = split(normalised(name), ' ');
    const std::vector<PlainWord> words = plain_words(name);
    for (const PlainWord& word : words) {
        parts.push_back(word.form);
        if (!is_telling(word.form)) continue;
        // As in "KenjiTanaka" and "tanaka88".
        for (PlainWord& piece : letters_and_figures(word.span.in(name))) {
            if (piece.form.size() > 2 && piece.form != word.form)
                parts.push_back(std::move(piece.form));
        }
    }
    std::erase_if(parts, [](const std::string& part) { return !is_telling(bare_form(part)); });
    for (std::size_t i = 0; i < words.size() && !parts.empty(); ++i) {
        if (serves_as_name(words, i, name)) parts.push_back(words[i].form);
    }
    return parts;
}

std::vector<std::string> runs_of_name(std::string_view name) {
    const std::vector<std::string> words = forms_in(name);
    std::vector<std::string> runs;
    for (std::size_t first = 0; first + 1 < words.size(); ++first) {
        std::string run = words[first];
        for (std::size_t last = first + 1; last < words.size(); ++last) {
            run += ' ' + words[last];
            if (!parts_of_name(run).empty()) runs.push_back(run);
        }
    }
    if (!runs.empty()) runs.push_back(words.back() + ' ' + words.front());
    return runs;
}

std::vector<std::string> handles_for(std::string_view name) {
    const std::vector<std::string> words = forms_in(name);
    const auto initials = [&](std::size_t first, std::size_t last) {
        std::string letters;
        for (; first < last; ++first) letters += characters_of(words[first]).front();
        return letters;
    };
    std::vector<std::string> handles;
    for (std::size_t i = 0; i < words.size(); ++i) {
        if (parts_of_name(words[i]).empty()) continue;
        for (std::size_t other = 0; other < words.size(); ++other) {
            if (other == i) continue;
            handles.push_back(words[i] + initials(other, other + 1));
            handles.push_back(other < i ? initials(other, i) + words[i]
                                        : words[i] + initials(i + 1, other + 1));
            if (other < i) handles.push_back(initials(other, other + 1) + words[i]);
        }
    }
    std::erase_if(handles, is_common_word);
    return handles;
}

std::vector<std::string> people_speaking(const Document& document) {
    std::vector<std::string> people;
    for (const std::string& speaker : document.named_speakers()) {
        const std::vector<std::string> parts = parts_of_name(valid_utf8(speaker));
        const auto is_group = [](const std::string& part) {
            return is_among(bare_form(part), " room team office ");
        };
        // In "Ann's office" the name still counts.
        const bool is_owned =
            speaker.find("'s ") != std::string::npos || speaker.find("’s ") != std::string::npos;
        if (!parts.empty() && (is_owned || std::ranges::none_of(parts, is_group)))
            people.push_back(valid_utf8(speaker));
    }
    return people;
}

}  // namespace earful
