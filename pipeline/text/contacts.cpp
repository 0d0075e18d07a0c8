#include "pipeline/text/contacts.h"

#include <string>

#include "support/pattern.h"

namespace earful {
namespace {

constexpr std::size_t fewest_digits = 7;

constexpr std::string_view one_digit =
    "zero|oh|o|nought|one|two|three|four|five|six|seven|eight|nine";
constexpr std::string_view two_digits =
    "ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen|hundred|(?:twen|thir|for|fif|six|"
    "seven|eigh|nine)ty";

std::size_t digits_in(std::string_view run) {
    // "Double five" has one more than it names, and "twenty-one" one fewer.
    static const Pattern one(R"((?i)\d|\b(?:double|)" + std::string(one_digit) + R"()\b)");
    static const Pattern two(R"((?i)\b(?:triple|treble|thousand|)" + std::string(two_digits) +
                             R"()\b)");
    static const Pattern joined(R"((?i)ty[ -](?:one|two|three|four|five|six|seven|eight|nine)\b)");
    return one.find_all(run).size() + 2 * two.find_all(run).size() - joined.find_all(run).size();
}

}  // namespace

std::vector<TextSpan> phone_numbers_in(std::string_view text) {
    static const Pattern run = [] {
        const std::string group = R"((?:\d++|\b(?:double|triple|treble|thousand|)" +
                                  std::string(two_digits) + '|' + std::string(one_digit) +
                                  R"()\b(?!['’])))";
        const std::string between = R"((?:[\s.,()/\p{Pd}]|\b(?:uh|um|er|dash|hyphen)\b){0,8}+)";
        return Pattern(R"((?i)(?:\+ ?|\bplus |\()?)" + group + "(?:" + between + group +
                       "){0,40}+");
    }();
    static const Pattern amount(
        R"(^\(?\d{1,3}(?:,\d{3})++(?:\.\d+)?$|^\d{4}-\d\d-\d\d$|^(?:19|20)\d\d(?:(?:, | ?\p{Pd} ?)(?:19|20)\d\d)++$)");
    std::vector<TextSpan> spans = run.find_all(text);
    std::erase_if(spans, [&](TextSpan span) {
        return digits_in(span.in(text)) < fewest_digits || amount.is_in(span.in(text));
    });
    return spans;
}

std::vector<TextSpan> email_addresses_in(std::string_view text) {
    static const Pattern address = [] {
        const std::string word = R"([\p{L}\p{N}][\p{L}\p{N}_%+'-]{0,63}+)";
        const std::string dot = R"((?:\.|,?\s(?:dot|period|point)\s))";
        const std::string joint = R"((?:\.|,?\s(?:dot|period|underscore|dash|hyphen)\s))";
        // A name that is spelt out, or said as two or three words, is all part of the address.
        const std::string earlier =
            R"((?:(?:[\p{L}\p{N}][.,]?\s){1,40}|(?:(?!(?:is|was|it's|its|at|to|on|or|and|me|us|e-?mail|address|be|the)\b))" +
            word + R"(\s){1,2}))";
        const std::string name = word + "(?:" + joint + word + "){0,6}";
        const std::string ending = "(?:com|org|net|edu|gov|info|biz|mil|int|app|dev|[a-z]{2})\\b";
        return Pattern(R"((?i)(?<![\p{L}\p{N}'])(?:)" + name + R"(\s?@\s?)" + word + "(?:" + joint +
                       word + "){0,6}|" + earlier + '?' + name + R"(,?\sat(?:\ssign)?,?\s(?:)" +
                       word + R"(\s)?)" + name + dot + ending + ')');
    }();
    return address.find_all(text);
}

}  // namespace earful
