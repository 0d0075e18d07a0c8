#include <charconv>
#include <map>

#include "pipeline/transcript/formats/captions.h"
#include "support/pattern.h"
#include "support/text.h"

namespace earful {
namespace {

/// `reference` is as in HTML. Of the named ones, only those that speech needs are known.
std::string character_for(std::string_view reference) {
    static const std::map<std::string_view, std::string_view> named{
        {"amp", "&"},   {"lt", "<"},     {"gt", ">"},     {"nbsp", " "},  {"quot", "\""},
        {"apos", "'"},  {"lrm", ""},     {"rlm", ""},     {"lsquo", "‘"}, {"rsquo", "’"},
        {"ldquo", "“"}, {"rdquo", "”"},  {"ndash", "–"},  {"mdash", "—"}, {"hellip", "…"},
        {"szlig", "ß"}, {"oslash", "ø"}, {"Oslash", "Ø"}, {"aelig", "æ"}, {"AElig", "Æ"}};
    static const std::map<std::string_view, char32_t> accents{
        {"grave", 0x300}, {"acute", 0x301}, {"circ", 0x302},  {"tilde", 0x303},
        {"uml", 0x308},   {"ring", 0x30A},  {"caron", 0x30C}, {"cedil", 0x327}};
    const std::string_view name = reference.substr(1, reference.size() - 2);
    if (named.contains(name)) return std::string(named.at(name));
    if (name[0] != '#')
        return accents.contains(name.substr(1)) ? name[0] + utf8_of(accents.at(name.substr(1)))
                                                : std::string(reference);
    const bool is_hex = name[1] == 'x' || name[1] == 'X';
    std::uint32_t point = 0;
    std::from_chars(name.data() + (is_hex ? 2 : 1), name.data() + name.size(), point,
                    is_hex ? 16 : 10);
    return utf8_of(point);
}

/// People type notes such as "<inaudible>" and names such as "<S>" or "<Ruby>", so only what is
/// surely a tag goes. So do invisible characters, which could hide a name.
std::string without_markup(std::string_view text) {
    static const Pattern markup(
        R"((?is)(?-i:<([A-Z][a-z]{0,5})>)(?![\p{L}\p{N}<♪])(?!.{0,4000}?</\1>)(*SKIP)(*FAIL)|)"
        R"(</?(?:[bciups]|font|span|div|em|strong|lang|ruby|rt)(?:\.[\w.-]{1,99})?(?: [^<>=]{0,99}=[^<>]{0,200}| *)>)"
        R"(|<lang [\w-]{1,40}>|<[0-9:]{4,10}[.,][0-9]{3}>|\{\\[^{}]{0,200}\}|\{y:[bius,]+\}|[\x{AD}\x{200B}\x{2060}\x{FEFF}])");
    return markup.replaced(text, [](auto) { return ""; });
}

}  // namespace

std::string unescaped(std::string_view text) {
    static const Pattern reference("&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z]{2,7});");
    return normalised(reference.replaced(text, character_for));
}

// Tildes between a word and its punctuation only draw it out.
std::string without_struck_words(std::string_view text) {
    static const Pattern struck(
        R"((?is)<(del|s|strike)>.{0,4000}?</\1>|(?!(?<=[\p{L}~])~~[!?.,！？。])~~[^~\s}][^~]{0,4000}+~~|(?:\P{M}\x{336})++)");
    return struck.replaced(text, [](auto) { return ""; });
}

std::vector<Caption::Line> lines_in_cue(std::string_view markup) {
    // In a Windows path, \N starts a name.
    static const Pattern line_break(
        R"((?i:<br ?/?>)|(?:\b\p{Lu}:|\\)\\[^\s<]++(*SKIP)(*FAIL)|\\N| (?=(?:>>|&gt;&gt;) ))");
    static const Pattern voice(R"(<v(?:\.[^\s>]{0,99})?(?:\s[^<>]{0,200})?>|</v>)");
    // Some players obey these tags of ASS in SubRip too. They last to the end of their cue.
    static const Pattern hidden(
        R"(\{[^{}]{0,200}?\\(?:s1|(?:alpha|1a)&HFF)[^{}]{0,200}+\}(?:[^{]++|\{(?![^{}]{0,200}?\\(?:s0|r|alpha|1a)))*+)"
        R"(|(?is)<font color=["']?(?:transparent|#0{8})["']?>.{0,4000}?</font>|<!--.{0,4000}?-->)");
    const std::string shown = hidden.replaced(markup, [](auto) { return ""; });
    const std::string cue =
        line_break.replaced(without_struck_words(shown), [](auto) { return "\n"; });
    std::vector<TextSpan> voices = voice.find_all(cue);
    const bool has_voices = !voices.empty();
    voices.push_back({cue.size(), cue.size()});

    std::vector<Caption::Line> lines;
    std::string speaker;
    for (std::size_t done = 0; const TextSpan tag : voices) {
        const TextSpan part{std::exchange(done, tag.to), tag.from};
        for (const std::string& line : split(without_markup(part.in(cue)), '\n')) {
            std::string text = unescaped(line);
            const bool is_dash = has_voices && speaker.empty() && spoken_form(text).empty();
            if (!text.empty() && !is_dash) lines.push_back({speaker, std::move(text)});
        }
        const std::string_view opening = tag.in(cue).substr(0, tag.in(cue).size() - 1);
        speaker = unescaped(opening.substr(std::min(opening.find_first_of(" \n"), opening.size())));
    }
    return lines;
}

}  // namespace earful
