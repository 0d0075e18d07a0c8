#include "pipeline/text/markdown.h"

#include <algorithm>
#include <map>
#include <set>

#include "pipeline/text/web_page.h"
#include "support/pattern.h"
#include "support/text.h"

// A parser of Markdown would take masks and notes in brackets for markup, and lose their signs.
namespace earful {
namespace {

/// Takes from the `open` runs of marks those that `run` closes. Returns whether it closes any.
bool close_emphasis(TextSpan run, std::vector<TextSpan>& open, std::vector<TextSpan>& marks) {
    constexpr std::size_t longest_emphasis = 2000;  // In bytes.
    constexpr std::size_t both_kinds = 3;           // Of marks, for bold and italics at once.
    const auto count_of = [](TextSpan one) { return one.to - one.from; };
    const bool may_split = count_of(run) == both_kinds;
    const std::size_t known = marks.size();
    while (count_of(run) > 0 && !open.empty() && run.from - open.back().to < longest_emphasis) {
        TextSpan& opening = open.back();
        if (count_of(opening) != count_of(run) && count_of(opening) != both_kinds && !may_split)
            break;
        const std::size_t count = std::min(count_of(opening), count_of(run));
        marks.push_back({opening.to - count, opening.to});
        marks.push_back({run.from, run.from + count});
        opening.to -= count;
        run.from += count;
        if (count_of(opening) == 0) open.pop_back();
    }
    return marks.size() > known;
}

/// Only marks that come in pairs, and open before a word, are emphasis. People mask a word with the
/// others, as in "S****" and "Ch*c*go".
std::string without_emphasis(std::string_view text) {
    static const Pattern run(R"((?<![*\\])\*{1,3}+(?!\*)|(?<![_\\])_{1,3}+(?!_)|\n\n)");
    static const Pattern opening(R"((?<![*\p{L}])\*++(?=\S)|(?<!\w)_++(?=\S))");
    static const Pattern closing(R"((?<=[^\s*])\*++|(?<=[^\s_])_++(?!\w))");
    const std::vector<TextSpan> openings = opening.find_all(text);
    const std::vector<TextSpan> closings = closing.find_all(text);
    std::map<char, std::vector<TextSpan>> open;
    std::vector<TextSpan> marks;
    for (const TextSpan span : run.find_all(text)) {
        const auto is_one_of = [&](const std::vector<TextSpan>& spans) {
            return std::ranges::binary_search(spans, span.from, {}, &TextSpan::from);
        };
        if (text[span.from] == '\n') open.clear();
        std::vector<TextSpan>& own = open[text[span.from]];
        if (is_one_of(closings) && close_emphasis(span, own, marks)) continue;
        if (is_one_of(openings)) own.push_back(span);
    }
    std::ranges::sort(marks, {}, &TextSpan::from);
    std::string plain;
    std::size_t done = 0;
    for (const TextSpan mark : marks)
        plain += TextSpan{std::exchange(done, mark.to), mark.from}.in(text);
    return plain += text.substr(done);
}

/// What a reader of the page does not see among its words.
std::string without_asides(std::string_view text) {
    static const Pattern aside(
        R"((?m)\\[[:punct:]](*SKIP)(*FAIL)|<!--[\s\S]*?(?:-->|\z(*COMMIT)(*FAIL)))"
        R"(|^ {0,3}\[[^\]\n]{1,40}\]: *(?:#|<>) *[("'].*)"  // A comment in the form of a link.
        R"(|%%[\s\S]{1,4000}?%%|\{--(?:[^{-]++|\{(?!--)|-(?!-\}))++--\})"  // Editors' own.
        R"(|\{>>(?:[^{<]++|\{(?!>>)|<(?!<\}))++<<\})"
        R"(|\{~~[^~]{1,4000}+~>|~~\}|\{\+\+|\+\+\})"  // Their new words stay.
        // A footnote goes on to a blank line, and then through any indented paragraphs.
        R"(|^ {0,3}\[\^[^\]\n]{1,80}\]:.*+(?:\n[ \t]*+\S.*+|(?:\n[ \t]*+(?=\n))++\n(?: {2}|\t).*+)*+)"
        R"(|\[\^[^\]\n]{1,80}\]|\^\[(?:[^\[\]]{1,2000}+|\[[^\[\]]{0,400}+\]){1,16}+\])"
        // One tilde strikes out on GitHub and in chat programs, but "~5 to ~6" is a guess.
        R"(|(?<![\w~])~(?=\p{L})[^~\n]{1,200}+(?<=\S)~(?![\w~]))");
    // A wiki's link shows only what follows its bar.
    static const Pattern alias(R"(\[\[[^\[\]|\n]{1,400}+\|[^\[\]\n]{1,400}+\]\])");
    const auto shown = [](std::string_view link) {
        return TextSpan{link.find('|') + 1, link.size() - 2}.in(link);
    };
    return alias.replaced(aside.replaced(text, [](auto) { return ""; }), shown);
}

/// A link such as "[Ann][1]" has its address on a line of its own. A speaker's label can look the
/// same, so that line must have an address for its only word. Among turns with such labels, a link
/// must also use it.
std::string without_references(std::string_view text) {
    static const Pattern definition(
        R"re((?m)^ {0,3}\[[^\[\]\n]{1,200}\]:\s{1,40}+(?=\S{0,800}?(?:/\S|(?<=\s)#|\w[.:]\p{L}{2}))\S++)re"
        R"re((?:\s{1,40}+(?:"[^"\n]*+"|'[^'\n]*+'|\([^)\n]*+\)))?[ \t]*+$)re");
    static const Pattern link(R"(!?\[[^\[\]]{1,400}+\]\[[^\[\]\n]{0,200}+\])");
    const auto label_in = [](std::string_view from) {
        const std::size_t start = from.find('[') + 1;
        return from.substr(start, from.find(']', start) - start);
    };
    const auto label_of_link = [&](std::string_view found) {
        const std::string_view label = label_in(found.substr(found.rfind('[')));
        return ascii_lowercase(label.empty() ? label_in(found) : label);
    };
    static const Pattern opening(R"((?m)^ {0,3}\[[^\[\]\n]{1,200}\]:)");
    const bool has_turns = opening.find_all(text).size() > definition.find_all(text).size();
    std::set<std::string> used;
    for (const TextSpan span : link.find_all(text)) used.insert(label_of_link(span.in(text)));
    std::set<std::string> labels;
    const std::string rest = definition.replaced(text, [&](std::string_view found) {
        std::string label = ascii_lowercase(label_in(found));
        if (has_turns && !used.contains(label) && found.find("://") == std::string_view::npos)
            return found;
        labels.insert(std::move(label));
        return std::string_view();
    });
    return link.replaced(rest, [&](std::string_view found) {
        return labels.contains(label_of_link(found)) ? label_in(found) : found;
    });
}

}  // namespace

std::string without_markdown(std::string_view text, const std::string& file, Observer& observer) {
    static const Pattern mark(
        R"((?m)\\[[:punct:]]|^(?:#{1,6}|>|[-*+]) |`)"
        // A link has an address or a page's name, unlike a note such as [inaudible](00:12) or
        // [Ann](her sister).
        R"re(|(?<target>\]\((?:<[^<>\n]{1,800}+>|(?=\p{Lu}|[^\s)\]]{0,800}?(?:[/#]|[.:]\p{L}))(?:[^\s()]{1,800}+|\([^\s()]{0,200}+\)){1,8}+))re"
        R"re((?:\s++(?:"[^"]{0,400}+"|'[^']{0,400}+'|\([^()]{0,400}+\)))?\)))re"
        R"(|!?\[(?=[^\[\]]{0,400}+(?&target)))");
    const std::string plain =
        without_references(without_html(without_asides(text), file, observer));
    return mark.replaced(without_emphasis(plain), [](std::string_view found) {
        return found.substr(found[0] == '\\' ? 1 : found.size());
    });
}

}  // namespace earful
