#include "pipeline/text/markdown.h"

#include <map>
#include <set>

#include "support/pattern.h"
#include "support/text.h"

// A parser of Markdown would take masks and notes in brackets for markup, and lose their signs.
namespace earful {
namespace {

/// Only marks that come in pairs, and open before a word, are emphasis. People mask a word with the
/// others, as in "S****" and "Ch*c*go".
std::string without_emphasis(std::string_view text) {
    static const Pattern pair(
        R"((?<![*\\\p{L}])(\*{1,3}+)(?![\s*])(?:[^\n]|\n(?!\n)){1,600}?(?<![\s\\])\1(?!\*))"
        R"(|(?<![\w\\])(_{1,3}+)(?![\s_])(?:[^\n]|\n(?!\n)){1,600}?(?<![\s\\])\2(?!\w))");
    return pair.replaced(text, [](std::string_view found) {
        const std::size_t marks = found.find_first_not_of(found.front());
        return found.substr(marks, found.size() - 2 * marks);
    });
}

/// What a reader of the page does not see among its words.
std::string without_asides(std::string_view text) {
    static const Pattern aside(
        R"((?m)\\[[:punct:]](*SKIP)(*FAIL)|<!--[\s\S]*?(?:-->|\z(*COMMIT)(*FAIL)))"
        R"(|^ {0,3}\[[^\]\n]{1,40}\]: *(?:#|<>) *[("'].*)"  // A comment in the form of a link.
        R"(|%%[\s\S]{1,4000}?%%|\{--[\s\S]{1,4000}?--\}|\{>>[\s\S]{1,4000}?<<\})"  // Editors' own.
        R"(|\{~~[^~]{1,4000}+~>|~~\}|\{\+\+|\+\+\})"  // Their new words stay.
        // A footnote goes on to a blank line, and then through any indented paragraphs.
        R"(|^ {0,3}\[\^[^\]\n]{1,80}\]:.*+(?:\n[ \t]*+\S.*+|(?:\n[ \t]*+(?=\n))++\n(?: {2}|\t).*+)*+)"
        R"(|\[\^[^\]\n]{1,80}\]|\^\[(?:[^\[\]]{1,2000}+|\[[^\[\]]{0,400}+\]){1,16}+\])"
        R"(|(?i)<span\b[^<>]{0,400}?(?:line-through|display:\s*none|\shidden\b)[^<>]{0,400}+>[\s\S]{0,4000}?</span>)"
        R"(|</?span\b[^<>]{0,800}+>)");
    return aside.replaced(text, [](auto) { return ""; });
}

/// A link such as "[Ann][1]" has its address on a line of its own. A speaker's label can look the
/// same, so that line must have an address for its only word, and a label that opens no other.
std::string without_references(std::string_view text) {
    static const Pattern definition(
        R"re((?m)^ {0,3}\[[^\[\]\n]{1,200}\]:\s{1,40}+(?=\S{0,800}?(?:/\S|(?<=\s)#|\w[.:]\p{L}{2}))\S++)re"
        R"re((?:\s{1,40}+(?:"[^"\n]*+"|'[^'\n]*+'|\([^)\n]*+\)))?[ \t]*+$)re");
    static const Pattern link(R"(!?\[[^\[\]]{1,400}+\]\[[^\[\]\n]{0,200}+\])");
    const auto label_in = [](std::string_view from) {
        const std::size_t start = from.find('[') + 1;
        return from.substr(start, from.find(']', start) - start);
    };
    static const Pattern opening(R"((?m)^ {0,3}\[[^\[\]\n]{1,200}\]:)");
    std::map<std::string_view, std::size_t> uses;
    for (const TextSpan span : opening.find_all(text)) ++uses[label_in(span.in(text))];
    std::set<std::string> labels;
    const std::string rest = definition.replaced(text, [&](std::string_view found) {
        if (uses[label_in(found)] > 1 && found.find("://") == std::string_view::npos) return found;
        labels.insert(ascii_lowercase(label_in(found)));
        return std::string_view();
    });
    return link.replaced(rest, [&](std::string_view found) {
        const std::string_view words = label_in(found);
        const std::string_view label = label_in(found.substr(found.rfind('[')));
        return labels.contains(ascii_lowercase(label.empty() ? words : label)) ? words : found;
    });
}

}  // namespace

std::string without_markdown(std::string_view text) {
    static const Pattern mark(
        R"((?m)\\[[:punct:]]|^(?:#{1,6}|>|[-*+]) |`)"
        // A link has an address, unlike a note such as [inaudible](00:12) or [Ann](her sister).
        R"re(|(?<target>\]\((?:<[^<>\n]{1,800}+>|(?=[^\s)]{0,800}?(?:[/#]|[.:]\p{L}))(?:[^\s()]{1,800}+|\([^\s()]{0,200}+\)){1,8}+))re"
        R"re((?:\s++(?:"[^"]{0,400}+"|'[^']{0,400}+'|\([^()]{0,400}+\)))?\)))re"
        R"(|!?\[(?=[^\[\]]{0,400}+(?&target)))");
    const std::string plain = without_references(without_asides(text));
    // Bold may hold italics.
    return mark.replaced(without_emphasis(without_emphasis(plain)), [](std::string_view found) {
        return found.substr(found[0] == '\\' ? 1 : found.size());
    });
}

}  // namespace earful
