#include "pipeline/text/style_rules.h"

#include <algorithm>

#include "pipeline/transcript/wording.h"
#include "support/pattern.h"
#include "support/text.h"

namespace earful {
namespace {

/// Each is tried on every element. A page that a word processor saves has a few.
constexpr std::size_t most_selectors = 500;

struct Colours {
    std::optional<Rgb> ink;
    std::optional<Rgb> ground;
};

Colours colours_in(std::string_view declarations) {
    static const Pattern ink(R"((?i)(?<![\w-])color\s*:\K[^;]++)");
    static const Pattern ground(R"((?i)(?<![\w-])background(?:-color)?\s*:\K[^;]++)");
    const auto colour = [&](const Pattern& property) {
        const std::vector<TextSpan> found = property.find_all(declarations);
        return found.empty() ? std::nullopt : colour_in(found.back().in(declarations));
    };
    return {colour(ink), colour(ground)};
}

bool strikes_out(std::string_view declarations) {
    static const Pattern striking(
        R"((?i)display\s*:\s*none|visibility\s*:\s*hidden|(?<![\w-])line-through\b(?!\s*:))"
        R"(|mso-hide\s*:\s*all|mso-highlight\s*:\s*black)"
        R"(|(?<![\w-])(?:color\s*:\s*transparent|(?:opacity|font-size)\s*:\s*0(?![.\d])))");
    return striking.is_in(declarations);
}

Struck judge_style(std::string_view declarations) {
    const auto [ink, ground] = colours_in(declarations);
    return strikes_out(declarations) ? Struck::yes : judge_contrast(ink, ground);
}

Colours own_colours_of(const HtmlElement& element) {
    Colours colours = colours_in(element.attribute("style"));
    if (!colours.ink) colours.ink = colour_in(element.attribute("color"));
    return colours;
}

/// Word processors give a word its ink in one element, and its ground in another around that.
Struck judge_own_colours(std::span<const HtmlElement> path) {
    auto [ink, ground] = own_colours_of(path.back());
    if (!ink && !ground) return Struck::no;
    for (std::size_t depth = path.size(); depth > 0; --depth) {
        const HtmlElement& outer = path[depth - 1];
        // A sheet may give any other element colours too.
        if (!is_among(outer.name, "font span b i u") || outer.attributes.contains("class")) break;
        const Colours colours = own_colours_of(outer);
        if (!ink) ink = colours.ink;
        if (!ground) ground = colours.ground;
    }
    return judge_contrast(ink, ground);
}

}  // namespace

void StyleRules::Step::require(std::string_view attribute, bool& is_sure) {
    const std::size_t sign = attribute.find_first_of("=~|^$*");
    const std::string key = ascii_lowercase(trim(attribute.substr(0, sign)));
    attributes[key] = std::nullopt;
    if (sign == std::string_view::npos) return;
    if (attribute[sign] != '=') {
        is_sure = false;
        return;
    }
    std::string value(trim(attribute.substr(sign + 1)));
    std::erase_if(value, [](char byte) { return byte == '"' || byte == '\''; });
    attributes[key] = std::move(value);
}

bool StyleRules::Step::fits(const HtmlElement& element) const {
    const auto has_attribute = [&](const auto& wanted) {
        const auto own = element.attributes.find(wanted.first);
        return own != element.attributes.end() &&
               wanted.second.value_or(own->second) == own->second;
    };
    const auto has_class = [&](const std::string& wanted) {
        const auto own = element.attributes.find("class");
        return own != element.attributes.end() && is_among(wanted, own->second);
    };
    return (name.empty() || name == element.name) && std::ranges::all_of(classes, has_class) &&
           std::ranges::all_of(attributes, has_attribute);
}

void StyleRules::Selector::read(std::string_view token) {
    static const Pattern passing(R"((?i)^:(?::|before|after|hover|focus|active))");
    const std::string_view bare = trim(token);
    if (bare.empty() || bare == ">") {
        steps.emplace_back().is_child = !bare.empty();
    } else if (bare == "+" || bare == "~") {
        steps.assign(1, {});
        is_sure = false;
    } else if (token.front() == '.') {
        steps.back().classes.emplace_back(token.substr(1));
    } else if (token.front() == '#') {
        steps.back().attributes["id"] = token.substr(1);
    } else if (token.front() == '[') {
        steps.back().require(token.substr(1, token.size() - 2), is_sure);
    } else if (token.front() == ':') {
        is_for_text = is_for_text && !passing.is_in(token);
        is_sure = false;
    } else if (token != "*") {
        steps.back().name = ascii_lowercase(token);
    }
}

Struck StyleRules::Selector::judge(std::span<const HtmlElement> path) const {
    if (!steps.back().fits(path.back())) return Struck::no;
    bool is_exact = is_sure;
    auto element = path.rbegin();
    for (std::size_t step = steps.size() - 1; step > 0; --step) {
        const auto parent = std::next(element);
        element = std::find_if(parent, path.rend(),
                               [&](const HtmlElement& one) { return steps[step - 1].fits(one); });
        if (element == path.rend()) return Struck::no;
        is_exact = is_exact && (!steps[step].is_child || element == parent);
    }
    return is_exact ? Struck::yes : Struck::perhaps;
}

void StyleRules::add_selectors(std::string_view list, bool is_sure) {
    static const Pattern token(
        R"(\s*+[,>+~]\s*+|\s++|\*|[.#]?[\w-]++|\[[^\[\]]*+\]|::?[\w-]++(?:\((?:[^()]++|\([^()]*+\))*+\))?)");
    const std::string closed = std::string(list) + ',';
    for (Selector selector; const TextSpan span : token.find_all(closed)) {
        if (trim(span.in(closed)) != ",") {
            selector.read(span.in(closed));
            continue;
        }
        selector.is_sure = selector.is_sure && is_sure;
        has_too_many_ = selectors_.size() == most_selectors;
        if (selector.is_for_text && !has_too_many_) selectors_.push_back(selector);
        selector = {};
    }
}

void StyleRules::add(std::string_view sheet) {
    static const Pattern comment(R"((?s)/\*.*?(?:\*/|\z)|<!--|-->|@import[^;@]*+;)");
    static const Pattern piece(R"(\G[^{}]*+[{}])");
    static const Pattern for_paper(R"((?i)^@media\s+(?:only\s+)?print$)");
    const std::string plain = comment.replaced(sheet, [](auto) { return " "; });
    std::vector<std::string_view> open;  // What stands before each brace.
    for (const TextSpan span : piece.find_all(plain)) {
        const std::string_view text = trim(TextSpan{span.from, span.to - 1}.in(plain));
        if (plain[span.to - 1] == '{') {
            open.push_back(trim(text.substr(text.rfind(';') + 1)));
        } else if (!open.empty()) {
            const Struck verdict = judge_style(text);
            if (verdict != Struck::no && !open.back().empty() && !open.back().starts_with('@') &&
                !for_paper.is_in(open.front()))
                add_selectors(open.back(), open.size() == 1 && verdict == Struck::yes);
            open.pop_back();
        }
    }
}

Struck StyleRules::judge(std::span<const HtmlElement> path) const {
    const auto& [name, attributes] = path.back();
    if (name == "html" || name == "body") return Struck::no;  // A script will show it.
    if (is_among(name, "del s strike") || attributes.contains("hidden")) return Struck::yes;
    Struck verdict = has_too_many_ ? Struck::perhaps : Struck::no;
    if (strikes_out(path.back().attribute("style"))) return Struck::yes;
    verdict = std::max(verdict, judge_own_colours(path));
    for (const Selector& selector : selectors_) verdict = std::max(verdict, selector.judge(path));
    return verdict;
}

}  // namespace earful
