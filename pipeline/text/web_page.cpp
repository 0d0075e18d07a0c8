#include "pipeline/text/web_page.h"

#include <algorithm>
#include <utility>

#include "pipeline/text/style_rules.h"
#include "pipeline/transcript/formats/page.h"
#include "pipeline/transcript/wording.h"
#include "support/pattern.h"
#include "support/text.h"

namespace earful {
namespace {

std::string name_of_tag(std::string_view tag) {
    tag.remove_prefix(tag[1] == '/' ? 2 : 1);
    return ascii_lowercase(tag.substr(0, tag.find_first_of(" \t\r\n/>")));
}

HtmlElement element_of(std::string_view tag) {
    static const Pattern attribute(
        R"re((?<=[\s"'])[^\s"'=/>]++(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s>]*+))?)re");
    static const Pattern spaces(R"(\s++)");
    HtmlElement element{name_of_tag(tag)};
    for (const TextSpan span : attribute.find_all(tag)) {
        const std::string_view pair = span.in(tag);
        const std::size_t sign = std::min(pair.find('='), pair.size());
        std::string_view value = trim(pair.substr(std::min(sign + 1, pair.size())));
        if (value.starts_with('"') || value.starts_with('\''))
            value = value.substr(1, value.size() - 2);
        element.attributes.emplace(ascii_lowercase(trim(pair.substr(0, sign))),
                                   spaces.replaced(value, [](auto) { return " "; }));
    }
    return element;
}

/// The elements around a place in a page, as its tags go by.
class OpenElements {
public:
    explicit OpenElements(const StyleRules& rules) : rules_(rules) {}

    Struck verdict() const { return verdicts_.back(); }

    void pass(std::string_view tag) {
        constexpr std::size_t deepest = 256;
        const std::string name = name_of_tag(tag);
        if (tag[1] == '/') return close(name, path_.size());
        if (tag[1] == '!' ||
            is_among(name, "area base br col embed hr img input link meta source track wbr"))
            return;
        // These need no closing tag.
        if (is_among(name, "dd div dt h1 h2 h3 h4 h5 h6 ol p table ul")) close("p", path_.size());
        if (is_among(name, "dd dt li td th tr")) close(name, name == "tr" ? 2 : 1);
        if (path_.size() == deepest) close(path_.back().name, 1);
        path_.push_back(element_of(tag));
        verdicts_.push_back(std::max(verdict(), rules_.judge(path_)));
    }

private:
    /// If it is among so many of the innermost.
    void close(const std::string& name, std::size_t reach) {
        for (std::size_t depth = path_.size(); depth > 0 && reach > 0; --depth, --reach) {
            if (path_[depth - 1].name != name) continue;
            path_.resize(depth - 1);
            return verdicts_.resize(depth);
        }
    }

    const StyleRules& rules_;
    std::vector<HtmlElement> path_;
    std::vector<Struck> verdicts_{Struck::no};  ///< Outside all, and then inside each.
};

std::string_view text_of_markup(std::string_view tag) {
    static const Pattern paragraph(R"((?i)^</?(?:p|div|h\d|li|tr|br)\b)");
    static const Pattern within_a_word(
        R"((?i)^<(?:!|/?(?:[abisu]|span|font|em|strong|del|ins|strike|mark|small|big|sub|sup|abbr|code|wbr|o:p)\b))");
    if (paragraph.is_in(tag)) return "\n";
    return within_a_word.is_in(tag) ? "" : " ";
}

StyleRules rules_in(std::string_view page, const std::string& file, Observer& observer) {
    static const Pattern sheet(R"((?is)<style\b[^<>]*+>\K(?:[^<]++|<(?!/style))++)");
    static const Pattern elsewhere(
        R"((?i)<link\b(?![^<>]*font)[^<>]{0,2000}?\bstylesheet\b|@import\b(?![^;@]{0,2000}font))");
    StyleRules rules;
    for (const TextSpan span : sheet.find_all(page)) rules.add(span.in(page));
    if (elsewhere.is_in(page))
        observer.warning(
            file +
            " has styles in another file, which is not read; any words that those hide "
            "or strike out are kept");
    return rules;
}

/// Each tag that `markup` finds becomes what `text_of` gives for it.
std::string words_seen_in(std::string_view page, const Pattern& markup,
                          std::string_view (*text_of)(std::string_view), Deletions deletions,
                          const std::string& file, Observer& observer) {
    const StyleRules rules = rules_in(page, file, observer);
    OpenElements open(rules);
    std::string seen;
    DoubtfulWords in_doubt;
    const auto read = [&](std::string_view words) {
        if (open.verdict() != Struck::yes || deletions == Deletions::kept) seen += words;
        if (open.verdict() == Struck::perhaps) in_doubt.add(words);
    };
    std::size_t done = 0;
    for (const TextSpan span : markup.find_all(page)) {
        read(TextSpan{std::exchange(done, span.to), span.from}.in(page));
        const std::string_view tag = span.in(page);
        seen += text_of(tag);
        if (!is_among(name_of_tag(tag), "script style title template")) open.pass(tag);
    }
    read(page.substr(done));
    in_doubt.warn(file, observer);
    return seen;
}

}  // namespace

std::string lines_of_page(std::string_view content, const std::string& file, Deletions deletions,
                          Observer& observer) {
    static const Pattern markup(
        R"((?is)<(script|style|title|template)\b(?:[^<]++|<(?!/\1))*+(?:</\1\s*>)?|<!--.*?(?:-->|\z)|<[a-z/!][^<>]*+>)");
    std::string page = valid_utf8(page_without_sound(std::string(content)));
    std::ranges::replace_if(
        page, [](char byte) { return byte == '\r' || byte == '\n'; }, ' ');
    return words_seen_in(page, markup, text_of_markup, deletions, file, observer);
}

std::string without_html(std::string_view text, const std::string& file, Observer& observer) {
    static const Pattern markup(
        R"((?is)\\[[:punct:]](*SKIP)(*FAIL)|<style\b(?:[^<]++|<(?!/?style))*+</style\s*>)"
        // One that is never closed is an initial or a note, as <S> is.
        R"(|<(?!(?-i:p)>)(\w{1,6})>(?!.{0,4000}?</\1>)(*SKIP)(*FAIL))"
        R"(|</?(?:span|div|p|mark|font|[abiu]|em|strong|del|s|ins|small|su[bp])(?:\s++(?=hidden\b|[^<>]{0,800}=)[^<>]{0,800}+)?>)");
    const auto nothing = [](std::string_view) { return std::string_view(); };
    return words_seen_in(text, markup, nothing, Deletions::left_out, file, observer);
}

}  // namespace earful
