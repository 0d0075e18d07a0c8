#include "pipeline/style/term_list.h"

#include <map>
#include <set>

#include "support/error.h"
#include "support/pattern.h"
#include "support/text.h"
#include "support/text_file.h"

namespace earful {
namespace {

constexpr std::size_t longest_entry = 400;  // In bytes.

std::string unquoted(std::string_view field) {
    static const Pattern quotes(R"(^["“](?=.*["”]$)|(?<=.)["”]$)");
    std::string plain = normalised(field);
    if (quotes.find_all(plain).size() != 2) return plain;
    return normalised(quotes.replaced(plain, [](auto) { return ""; }));
}

std::vector<TextSpan> arrows_in(std::string_view text) {
    static const Pattern arrow("→|-+>|=>");
    return arrow.find_all(text);
}

[[noreturn]] void refuse_unclear(const std::string& entry) {
    fail<UsageError>(R"(the replacement "{}" is unclear; write it as in: shiv on -> Siobhan)",
                     entry);
}

/// Nothing if the entry is a term.
std::optional<Replacement> replacement_in(const std::string& entry) {
    // A word processor makes these of an arrow. The last is one in the font Wingdings.
    static const Pattern other_arrow(
        R"(^[^<]+?(?:[\p{Pd} ]>|> |[\x{2190}-\x{21FF}\x{2794}-\x{27BF}\x{27F0}-\x{27FF}\x{F0E0}]))");
    const std::vector<TextSpan> arrows = arrows_in(entry);
    if (arrows.empty() && other_arrow.is_in(entry)) refuse_unclear(entry);
    if (arrows.empty()) return std::nullopt;
    Replacement replacement{unquoted(entry.substr(0, arrows.front().from)),
                            unquoted(entry.substr(arrows.front().to))};
    if (arrows.size() > 1 || spoken_form(replacement.from).empty() ||
        trim(entry.substr(arrows.front().to)).empty())
        refuse_unclear(entry);
    return replacement;
}

/// In a list of lines, "a -> b, c" may replace with "b, c", or may hold the term "c".
void refuse_cut_replacements(const std::string& list) {
    static const Pattern cut(R"((?:→|->|=>)[^"“”,]++,\h*+[^\s,])");
    const std::vector<std::string> lines = lines_of(list);
    for (const std::string& line : lines) {
        if (lines.size() > 1 && arrows_in(line).size() == 1 &&
            line.find('"') == std::string::npos && cut.is_in(line))
            fail<UsageError>(R"(the replacement "{}" is unclear; put double quotes around text )"
                             "that holds a comma, and give each term a line of its own",
                             clip_to_columns(normalised(line), 80));
    }
}

std::string checked_list(const std::string& given) {
    if (valid_utf8(given) != given || given.find('\0') != std::string::npos)
        fail<UsageError>("the hints are not UTF-8 text; save them as UTF-8");
    std::string list = without_colours(given);
    refuse_cut_replacements(list);
    return list;
}

}  // namespace

TermList parse_term_lists(const std::vector<std::string>& lists) {
    // Tabs beside an arrow only line up a table.
    static const Pattern field(
        R"((?:["“][^"“”\r\n]{0,400}+["”]|\h{0,40}+(?:→|-{1,3}>|=>)\h{0,40}+|[^,;\t\r\n，、])++)");
    TermList result;
    std::set<std::string> terms;
    std::map<std::string, std::string> targets;
    for (const std::string& given : lists) {
        const std::string list = checked_list(given);
        for (const TextSpan span : field.find_all(list)) {
            if (span.in(list).size() > longest_entry)
                fail<UsageError>("\"{}…\" is too long for a term; put commas between terms",
                                 clip_to_columns(single_line(span.in(list)), 40));
            const std::string whole = normalised(span.in(list));
            // A spreadsheet quotes a cell as a whole.
            const std::string entry = std::ranges::count(whole, '"') == 2 ? unquoted(whole) : whole;
            const auto replacement = replacement_in(entry);
            if (!replacement) {
                const std::string term = unquoted(entry);
                if (!spoken_form(term).empty() && terms.insert(term).second)
                    result.terms.push_back(term);
                continue;
            }
            const auto [target, is_new] =
                targets.emplace(spoken_form(replacement->from), replacement->to);
            if (target->second != replacement->to)
                fail<UsageError>(R"("{}" is to become both "{}" and "{}"; keep one)",
                                 replacement->from, target->second, replacement->to);
            if (is_new) result.replacements.push_back(*replacement);
        }
    }
    return result;
}

std::string entry_of(const Replacement& replacement) {
    return fmt::format(R"("{}" -> "{}")", replacement.from, replacement.to);
}

bool has_arrow(std::string_view text) {
    return !arrows_in(valid_utf8(text)).empty();
}

}  // namespace earful
