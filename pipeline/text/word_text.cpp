#include "pipeline/text/word_text.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "support/error.h"
#include "support/pattern.h"
#include "support/text.h"
#include "support/zip.h"

namespace earful {
namespace {

constexpr std::size_t largest_body = 256U << 20U;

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

/// The colours of the run that is being read.
class RunColours {
public:
    void read(std::string_view tag) {
        if (tag.starts_with("<w:color")) {
            ink_ = attribute_of(tag, "val");
        } else if (tag.starts_with("<w:highlight")) {
            highlight_ = attribute_of(tag, "val");
        } else if (tag.find(R"(w:val="solid")") != std::string_view::npos) {
            shading_ = attribute_of(tag, "color").value_or(Rgb{});
        } else {
            shading_ = attribute_of(tag, "fill");
        }
    }

    /// What has been read so far was the paragraph's own.
    void start_runs() {
        paragraph_ = shading_;
        end_run();
    }
    void end_run() { ink_ = highlight_ = shading_ = std::nullopt; }
    void end_paragraph() { paragraph_.reset(); }
    /// The same for a table's cell.
    void start_paragraphs() {
        cell_ = shading_;
        end_run();
    }
    void end_cell() { cell_.reset(); }

    /// Word turns automatic ink white on dark shading, but not on a highlight.
    Struck verdict() const {
        if (highlight_) return judge_contrast(ink_.value_or(Rgb{}), highlight_);
        if (shading_) return judge_contrast(ink_, shading_);
        return std::min(judge_contrast(ink_, paragraph_ ? paragraph_ : cell_), Struck::perhaps);
    }

private:
    static std::optional<Rgb> attribute_of(std::string_view tag, std::string_view name) {
        const std::string opening = fmt::format(R"( w:{}=")", name);
        const std::size_t start = tag.find(opening);
        if (start == std::string_view::npos) return std::nullopt;
        tag.remove_prefix(start + opening.size());
        return colour_in(tag.substr(0, tag.find('"')));
    }

    std::optional<Rgb> ink_;
    std::optional<Rgb> highlight_;
    std::optional<Rgb> shading_;
    std::optional<Rgb> paragraph_;
    std::optional<Rgb> cell_;
};

/// Takes a body's words and telling tags in turn.
struct BodyReader {
    void read_words(std::string_view words) {
        const Struck verdict = has_moved || is_run_deleted ? Struck::yes : colours.verdict();
        if (deletions == Deletions::kept || verdict != Struck::yes) lines += words;
        if (verdict == Struck::perhaps && in_doubt.empty()) in_doubt = trim(words);
    }

    void read_end(std::string_view tag) {
        is_run_deleted = false;
        if (tag == "</w:pPr>") return colours.start_runs();
        if (tag == "</w:tcPr>") return colours.start_paragraphs();
        colours.end_run();
        if (tag == "</w:tc>") colours.end_cell();
        if (tag != "</w:p>") return;
        colours.end_paragraph();
        lines += '\n';
    }

    void read_tag(std::string_view tag) {
        static const Pattern colouring(R"(^<w:(?:color|shd|highlight)\b)");
        static const Pattern striking(R"(^<w:(?:d?strike|vanish|del$))");
        if (tag.substr(0, tag.find(' ')).find("moveFrom") != std::string_view::npos) {
            has_moved = tag[1] != '/' && !tag.ends_with('/');
        } else if (tag.starts_with("</")) {
            read_end(tag);
        } else if (tag.starts_with("<w:rPrChange")) {
            return;  // The format that the run had before.
        } else if (colouring.is_in(tag)) {
            colours.read(tag);
        } else if (tag.starts_with("<w:rStyle")) {
            is_run_deleted = is_run_deleted || deleting.contains(tag);
        } else if (striking.is_in(tag)) {
            is_run_deleted = true;
        } else if (!is_run_deleted || !tag.starts_with("<w:sym")) {
            lines += text_of_tag(tag);
        }
    }

    Deletions deletions;
    std::set<std::string, std::less<>> deleting;
    RunColours colours{};
    bool has_moved = false;
    bool is_run_deleted = false;
    std::string lines{};
    std::string in_doubt{};
};

}  // namespace

std::string lines_of_docx(std::string_view content, const std::string& file, Deletions deletions,
                          Observer& observer) {
    static const Pattern piece(
        R"((?:<[wm]:t|(?<=<w:del)Text)(?:\s[^>]*+)?(?<!/)>\K[^<]++|</w:(?:p|r|pPr|tc|tcPr|tblPr)>|</m:r>)"
        R"(|<w:(?:tab|br|cr|noBreakHyphen)\b|(?:</?w:moveFrom|<w:(?:sym|color|shd|highlight))\b[^>]*+|<m:(?:den|sup|sub)(?=>))"
        R"re(|<w:rPrChange\b(?:[^<]++|<(?!/?w:rPrChange\b))*+</w:rPrChange>|<w:rStyle w:val="[^"]*+")re"
        R"re(|<w:(?:d?strike|vanish)(?: w:val="(?:1|true|on)")?\s*/>|<w:del(?=Text\b))re");
    const auto stored = unzipped(content, "word/document.xml", largest_body);
    if (!stored || valid_utf8(*stored) != *stored)
        fail("{} is damaged, or is no Word document; save it as .docx or as plain text", file);
    const std::string body = with_boxes_apart(*stored);
    BodyReader reader{deletions, deleting_styles(content)};
    for (const TextSpan span : piece.find_all(body)) {
        const std::string_view found = span.in(body);
        found.starts_with('<') ? reader.read_tag(found) : reader.read_words(found);
    }
    warn_of_doubtful_style(file, reader.in_doubt, observer);
    return std::move(reader.lines);
}

}  // namespace earful
