#include "pipeline/text/contacts.h"

#include <algorithm>
#include <iterator>
#include <string>

#include "pipeline/transcript/wording.h"
#include "support/pattern.h"
#include "support/text.h"

namespace earful {
namespace {

constexpr std::size_t fewest_digits = 7;

constexpr std::string_view one_digit =
    "zero|oh|o|nought|one|two|three|four|five|six|seven|eight|nine";
constexpr std::string_view two_digits =
    "ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen|hundred|(?:twen|thir|for|fif|six|"
    "seven|eigh|nine)ty";

/// The figures that an English word stands for, if any.
std::string figures_for(const std::string& word) {
    static const std::vector<std::string> small = split(
        "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
        "fifteen sixteen seventeen eighteen nineteen",
        ' ');
    static const std::vector<std::string> tens =
        split("twenty thirty forty fifty sixty seventy eighty ninety", ' ');
    if (const auto at = std::ranges::find(small, word); at != small.end())
        return std::to_string(at - small.begin());
    if (const auto at = std::ranges::find(tens, word); at != tens.end())
        return std::to_string(20 + 10 * (at - tens.begin()));
    if (is_among(word, "oh o nought")) return "0";
    if (word == "hundred") return "00";
    return word == "thousand" ? "000" : "";
}

}  // namespace

std::string digits_of(std::string_view number) {
    static const Pattern token(R"(\d++|\p{L}++)");
    std::string digits;
    std::string last;
    for (const TextSpan span : token.find_all(number)) {
        const std::string word = ascii_lowercase(span.in(number));
        const std::string figures = word.front() <= '9' ? word : figures_for(word);
        if (last.ends_with("ty") && figures.size() == 1 && figures != "0") digits.pop_back();
        if (last == "double") digits += figures;
        if (is_among(last, "triple treble")) digits += figures + figures;
        digits += figures;
        last = figures.empty() && word.ends_with("ty") ? "" : word;
    }
    return digits;
}

std::vector<TextSpan> phone_numbers_in(std::string_view text) {
    static const Pattern run = [] {
        const std::string group =
            R"((?:(?!\d\d?:\d\d\b|(?<=\d:)\d\d\b|(?<=\d:\d)\d\b)\d++|\b(?:double|triple|treble|thousand|)" +
            std::string(two_digits) + '|' + std::string(one_digit) + R"()\b(?!['’])))";
        const std::string between =
            R"([\s.,()/\p{Pd}]{0,6}+(?:\b(?:uh|um|er|dash|hyphen|(?:and )?then|you know|sorry|no|wait|I mean|rather)\b[\s.,(]{0,4}+){0,2}+)";
        return Pattern(R"((?i)(?:\+ ?|\bplus |\()?)" + group + "(?:" + between + group +
                       "){0,40}+");
    }();
    static const Pattern amount(
        R"(^\(?\d{1,3}(?:,\d{3})++(?:\.\d+)?$|^\d{4}-\d\d-\d\d$|^(?:19|20)\d\d(?:(?:[.,] | ?\p{Pd} ?)(?:19|20)\d\d)++$|^(?:(?:\d{1,3}(?:,\d{3})++|\d{1,3}\.\d\d?)(?:, |$))++$|^\d\d?, (?:19|20)\d\d, \d{1,2}$)");
    static const Pattern lettered(
        R"(\b(?:1[ .-])?\(?0?8(?:00|88|77|66|55|44|33)\)?[ .-](?=[\d-]*[A-Z]{3})(?:-?[A-Z\d]){7,12}\b)");
    std::vector<TextSpan> spans = run.find_all(text);
    std::erase_if(spans, [&](TextSpan span) {
        const std::string_view before = text.substr(0, span.from);
        return before.ends_with('$') || before.ends_with("€") || before.ends_with("£") ||
               digits_of(span.in(text)).size() < fewest_digits || amount.is_in(span.in(text));
    });
    std::ranges::copy(lettered.find_all(text), std::back_inserter(spans));
    return spans;
}

std::vector<TextSpan> email_addresses_in(std::string_view text) {
    static const Pattern address = [] {
        const std::string word = R"([\p{L}\p{N}][\p{L}\p{N}_%+'-]{0,63}+)";
        const std::string joint =
            R"((?:\.|,?\s(?:dot|period|underscore|dash|hyphen)\s|\s?[\[({<](?:dot|\.)[\])}>]\s?))";
        // Written out at each use, it would make the pattern too large.
        const std::string definition =
            "(?(DEFINE)(?<name>" + word + "(?:" + joint + word + "){0,6}))";
        const std::string name = "(?&name)";
        const std::string own =
            R"((?!(?:is|was|it|it's|its|at|to|on|or|and|me|us|e-?mail|address|be|the|are|available|online|website|site|look)[.,]?\s)(?>)" +
            name + ')';
        // A name that is spelt out, or said as a few words, is all part of the address.
        const std::string earlier =
            R"((?:(?:[\p{L}\p{N}][.,]?\s){1,40}|(?:)" + own + R"([.,]?\s){1,3})?)";
        const std::string at =
            R"([.,]?\sat(?:\ssign)?,?\s(?:(?:uh|um|er),?\s){0,2}(?!(?:a|an|the|this|that|my|one)\s))";
        // Only the commonest endings can be told from speech after "point", or a full stop.
        const std::string ending =
            R"((?:(?:\.\s|,?\s(?:period|point)\s)(?:com|org|edu|gov)|(?:\.|,?\sdot\s)(?:com|org|net|edu|gov|info|biz|mil|int|app|dev|tech|online|media|cloud|email|shop|store|club|site|xyz|[a-z]{2}))\b)";
        const std::string domain = "(?:(?:" + word + R"(\s){0,2}?)" + name + ending +
                                   R"(|(?:gmail|hotmail|icloud|protonmail)\b))";
        return Pattern(R"((?i)(?<![\p{L}\p{N}'])(?:)" + name +
                       R"(\s?(?:@|[\[({<](?:at|@)[\])}>])\s?)" + name + '|' + earlier + own + at +
                       domain + ')' + definition);
    }();
    return address.find_all(text);
}

}  // namespace earful
