#include "pipeline/text/names.h"

#include <algorithm>

#include "pipeline/transcript/wording.h"
#include "support/text.h"

namespace earful {

bool means_people(std::string_view label) {
    return is_among(bare_form(label), " person persons per people name names ");
}

std::vector<std::string> parts_of_name(std::string_view name) {
    constexpr std::string_view titles_and_roles =
        " mr mrs ms miss dr doctor sir prof professor saint st the of de van von speaker guest "
        "host "
        "interviewer interviewee moderator participant presenter narrator caller user unknown "
        "external question answer respondent patient client note date subject title "
        "she her he him his they them sheher hehim theythem iphone ipad ";
    std::vector<std::string> parts = split(normalised(name), ' ');
    for (const PlainWord& word : plain_words(name)) parts.push_back(word.form);
    std::erase_if(parts, [&](const std::string& part) {
        const std::string form = bare_form(part);
        return form.size() < 2 || is_among(form, titles_and_roles) ||
               form.find_first_not_of("0123456789") == std::string::npos;
    });
    return parts;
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
