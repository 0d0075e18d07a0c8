#include "pipeline/text/rich_text.h"

#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <utility>

#include "pipeline/text/web_page.h"
#include "pipeline/transcript/formats/captions.h"
#include "support/error.h"
#include "support/pattern.h"
#include "support/text.h"
#include "support/text_file.h"
#include "support/zip.h"

namespace earful {
namespace {

constexpr std::size_t largest_body = 256U << 20U;

std::string as_paragraphs(std::string_view markup_free) {
    std::string text;
    for (const std::string& line : lines_of(markup_free)) {
        if (const std::string plain = normalised(unescaped(line)); !plain.empty())
            text += fmt::format("{}{}\n", text.empty() ? "" : "\n", plain);
    }
    return text;
}

/// The tags by which a run takes a style that strikes it out or hides it.
std::set<std::string, std::less<>> deleting_styles(std::string_view content) {
    static const Pattern style(
        R"re(\bw:styleId=\K"[^"]++"(?=(?:[^<]++|<(?!/w:style>))*?<w:(?:d?strike|vanish)(?: w:val="(?:1|true|on)")?\s*/>))re");
    const std::string styles =
        valid_utf8(unzipped(content, "word/styles.xml", largest_body).value_or(""));
    std::set<std::string, std::less<>> tags;
    for (const TextSpan span : style.find_all(styles))
        tags.insert(fmt::format("<w:rStyle w:val={}", span.in(styles)));
    return tags;
}

/// A `w:sym` has a place in a font, and no character. Only the Symbol font's usual ones are known.
std::string_view character_of_symbol(std::string_view tag) {
    static const Pattern place(R"re(\bw:char="(?:[Ff0]0)?\K[[:xdigit:]]{2}(?="))re");
    static const std::vector<std::string_view> from_0x41 =
        characters_of("ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ");
    static const std::map<std::size_t, std::string_view> signs{
        {0xA3, "≤"}, {0xAE, "→"}, {0xB0, "°"}, {0xB1, "±"}, {0xB3, "≥"}, {0xB4, "×"}, {0xB9, "≠"}};
    constexpr std::string_view unknown = "\uFFFD";
    const std::vector<TextSpan> found = place.find_all(tag);
    if (found.empty() || tag.find(R"(w:font="Symbol")") == std::string_view::npos) return unknown;
    const std::size_t code = std::stoul(std::string(found.front().in(tag)), nullptr, 16);
    if (code >= 0x41 && code - 0x41 < from_0x41.size()) return from_0x41[code - 0x41];
    return signs.contains(code) ? signs.at(code) : unknown;
}

/// What a tag within a paragraph stands for. An equation is written on one line.
std::string_view text_of_tag(std::string_view tag) {
    if (tag.starts_with("<w:sym")) return character_of_symbol(tag);
    if (tag == "<m:den") return "/";
    if (tag == "<m:sup") return "^";
    if (tag == "<m:sub") return "_";
    return tag.ends_with("Hyphen") ? "-" : " ";
}

/// A text box lies within a run, so it would part a sentence and join its words. Each goes after
/// its paragraph, without the copy that is kept for older programs.
std::string with_boxes_apart(std::string_view body) {
    static const Pattern piece(
        R"(<w:txbxContent\b(?:[^<]++|<(?!/?w:txbxContent\b))*+</w:txbxContent>|<mc:Fallback\b(?![^>]*/>)|</mc:Fallback\b|</w:p>)");
    std::string boxes;
    bool is_copy = false;
    return piece.replaced(body, [&](std::string_view found) {
        if (found == "</w:p>") return std::string(found) + std::exchange(boxes, "");
        if (found.ends_with("Fallback")) {
            is_copy = found[1] != '/';
            return std::string(found);
        }
        if (!is_copy) boxes += found;
        return std::string();
    });
}

std::string text_of_docx(std::string_view content, const std::string& file, Deletions deletions) {
    static const Pattern piece(
        R"((?:<[wm]:t|(?<=<w:del)Text)(?:\s[^>]*+)?(?<!/)>\K[^<]++|</w:(?:p|r|pPr)>|</m:r>)"
        R"(|<w:(?:tab|br|cr|noBreakHyphen)\b|</?w:moveFrom\b|<w:sym\b[^>]*+|<m:(?:den|sup|sub)(?=>))"
        R"re(|<w:rPrChange\b(?:[^<]++|<(?!/?w:rPrChange\b))*+</w:rPrChange>|<w:rStyle w:val="[^"]*+")re"
        R"re(|<w:(?:d?strike|vanish)(?: w:val="(?:1|true|on)")?\s*/>|<w:del(?=Text\b))re"
        // Black on black. A run's colour comes before its highlight.
        R"re(|<w:color w:val="(?!000000|auto)[^>]*+>(?:<w:(?!highlight)[^>]*+>)*+<w:highlight[^>]*+>(*SKIP)(*FAIL)|<w:highlight w:val="black"\s*/>)re");
    auto body = unzipped(content, "word/document.xml", largest_body);
    if (!body || valid_utf8(*body) != *body)
        fail("{} is damaged, or is no Word document; save it as .docx or as plain text", file);
    body = with_boxes_apart(*body);
    const auto deleting = deleting_styles(content);
    std::string text;
    bool is_run_deleted = false;
    for (bool has_moved = false; const TextSpan span : piece.find_all(*body)) {
        const std::string_view found = span.in(*body);
        if (!found.starts_with('<')) {
            if (deletions == Deletions::kept || (!has_moved && !is_run_deleted)) text += found;
        } else if (found.ends_with("moveFrom")) {
            has_moved = found[1] != '/' && (*body)[body->find('>', span.to) - 1] != '/';
        } else if (found.starts_with("<w:rPrChange")) {
            continue;  // The format that the run had before.
        } else if (found.starts_with("<w:rStyle")) {
            is_run_deleted = is_run_deleted || deleting.contains(found);
        } else if (found == "</w:p>") {
            text += '\n';
        } else if (found.ends_with('>') || found == "<w:del") {
            is_run_deleted = !found.starts_with("</");
        } else if (!is_run_deleted || !found.starts_with("<w:sym")) {
            text += text_of_tag(found);
        }
    }
    return as_paragraphs(text);
}

}  // namespace

std::optional<std::string> text_of_rich(std::string_view content, const std::string& file,
                                        Deletions deletions, Observer& observer) {
    if (content.starts_with("PK\3\4")) return text_of_docx(content, file, deletions);
    const std::string opening = ascii_lowercase(trim(content).substr(0, 14));
    if (opening == "<!doctype html" || opening.starts_with("<html") ||
        extension_of_file(file).starts_with(".htm"))
        return as_paragraphs(lines_of_page(content, file, deletions, observer));
    return std::nullopt;
}

}  // namespace earful
