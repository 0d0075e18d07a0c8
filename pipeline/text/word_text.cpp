#include "pipeline/text/word_text.h"

#include <cstdlib>
#include <map>
#include <utility>

#include "pipeline/text/word_styles.h"
#include "pipeline/transcript/wording.h"
#include "support/error.h"
#include "support/text.h"
#include "support/zip.h"

namespace earful {
namespace {

constexpr std::size_t largest_part = 256U << 20U;
constexpr std::size_t deepest_element = 200;  // A table in a table takes three more.

[[noreturn]] void refuse_damaged(const std::string& file) {
    fail("{} is no Word document, or is damaged; save it as .docx or as plain text", file);
}

/// One of a document's XML files, which is empty if it is missing.
class WordPart {
public:
    /// Throws Error if it is damaged.
    WordPart(std::string_view archive, const std::string& name, const std::string& file) {
        std::optional<std::string> bytes = unzipped(archive, name, largest_part);
        if (!bytes) refuse_damaged(file);
        bytes_ = *std::move(bytes);
        if (!bytes_.empty() &&
            !xml_.load_buffer_inplace(bytes_.data(), bytes_.size(),
                                      pugi::parse_default | pugi::parse_ws_pcdata_single))
            refuse_damaged(file);
    }

    pugi::xml_node root() const { return xml_.document_element(); }

private:
    std::string bytes_;
    pugi::xml_document xml_;
};

/// Word on the web calls it "document2.xml".
std::string name_of_main_part(std::string_view archive, const std::string& file) {
    const WordPart relations(archive, "_rels/.rels", file);
    for (const pugi::xml_node relation : relations.root().children("Relationship")) {
        const std::string target = relation.attribute("Target").as_string();
        if (std::string_view(relation.attribute("Type").as_string()).ends_with("/officeDocument"))
            return target.substr(target.starts_with('/') ? 1 : 0);
    }
    return "word/document.xml";
}

/// A `w:sym` has a place in a font, and no character. Only the Symbol font's usual ones are known.
std::string_view character_of_symbol(pugi::xml_node symbol) {
    static const std::vector<std::string_view> from_0x41 =
        characters_of("ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ");
    static const std::map<std::size_t, std::string_view> signs{
        {0xA3, "≤"}, {0xAE, "→"}, {0xB0, "°"}, {0xB1, "±"}, {0xB3, "≥"}, {0xB4, "×"}, {0xB9, "≠"}};
    constexpr std::string_view unknown = "\uFFFD";
    if (std::string_view(symbol.attribute("w:font").as_string()) != "Symbol") return unknown;
    const std::size_t code =
        std::strtoul(symbol.attribute("w:char").as_string(), nullptr, 16) & 0xFFU;
    if (code >= 0x41 && code - 0x41 < from_0x41.size()) return from_0x41[code - 0x41];
    return signs.contains(code) ? signs.at(code) : unknown;
}

/// What an element within a paragraph writes before its children. An equation gets one line.
std::string_view text_of_element(pugi::xml_node element) {
    static const std::map<std::string_view, std::string_view> signs{
        {"w:tab", " "},           {"w:ptab", " "}, {"w:br", " "},  {"w:cr", " "},
        {"w:noBreakHyphen", "-"}, {"m:den", "/"},  {"m:sup", "^"}, {"m:sub", "_"}};
    const std::string_view name = element.name();
    if (is_among(name, "w:t m:t w:delText")) return element.text().as_string();
    if (name == "w:sym") return character_of_symbol(element);
    const auto sign = signs.find(name);
    return sign == signs.end() ? "" : sign->second;
}

/// A tracked change that deletes a paragraph's end joins it to the next.
bool has_lost_its_end(pugi::xml_node paragraph) {
    const pugi::xml_node end = paragraph.first_element_by_path("w:pPr/w:rPr");
    return !end.child("w:del").empty() || !end.child("w:moveFrom").empty();
}

bool lies_over_text(pugi::xml_node element) {
    return std::string_view(element.name()) == "wp:anchor" &&
           !element.attribute("behindDoc").as_bool() && !element.child("wp:wrapNone").empty();
}

class BodyReader {
public:
    BodyReader(const WordStyles& styles, Deletions deletions, const std::string& file)
        : styles_(styles), deletions_(deletions), file_(file) {}

    /// What holds for all within an element.
    struct Scope {
        WordFormat format;
        bool is_deleted = false;
        std::size_t depth = 0;
    };

    // NOLINTNEXTLINE(misc-no-recursion): the depth has a limit.
    void read(pugi::xml_node element, Scope scope) {
        if (++scope.depth > deepest_element)
            fail("{} has elements nested over {} deep; save it as plain text", file_,
                 deepest_element);
        const std::string_view name = element.name();
        if (is_among(name, "w:pPr w:rPr")) return;
        if (name == "w:moveFrom" && deletions_ == Deletions::kept) return;  // It has a copy.
        // The two forms hold the same, and that for older programs is the plainer.
        if (name == "mc:AlternateContent" && !element.child("mc:Fallback").first_child().empty())
            return read(element.child("mc:Fallback"), scope);
        if (is_among(name, "w:r m:r w:p w:tc w:tbl"))
            scope.format = styles_.within(element, scope.format);
        scope.is_deleted = scope.is_deleted || is_among(name, "w:del w:moveFrom w:delText");
        write(text_of_element(element), scope);

        // A text box lies within a run, so it would part a sentence. It follows its paragraph.
        const bool is_box = name == "w:txbxContent";
        std::string outside = is_box ? std::exchange(lines_, "") : "";
        if (is_box) scope.format = styles_.defaults();
        for (const pugi::xml_node child : element.children()) read(child, scope);
        if (is_box) boxes_ += std::exchange(lines_, std::move(outside));
        if (name == "w:p" && !has_lost_its_end(element)) lines_ += '\n' + std::exchange(boxes_, "");
    }

    std::string lines() const { return lines_ + '\n' + boxes_; }
    const DoubtfulWords& in_doubt() const { return in_doubt_; }

private:
    void write(std::string_view words, const Scope& scope) {
        if (words.empty()) return;
        const Struck verdict = scope.is_deleted ? Struck::yes : scope.format.verdict();
        if (deletions_ == Deletions::kept || verdict != Struck::yes) lines_ += words;
        if (verdict == Struck::perhaps) in_doubt_.add(words);
    }

    const WordStyles& styles_;
    Deletions deletions_;
    const std::string& file_;
    std::string lines_;
    std::string boxes_;
    DoubtfulWords in_doubt_;
};

}  // namespace

std::string lines_of_docx(std::string_view content, const std::string& file, Deletions deletions,
                          Observer& observer) {
    const WordPart main(content, name_of_main_part(content, file), file);
    const pugi::xml_node document = main.root();
    if (std::string_view(document.name()) != "w:document") refuse_damaged(file);
    const WordStyles styles(WordPart(content, "word/styles.xml", file).root());
    WordFormat page = styles.defaults();
    page.ground.rgb = colour_in(document.child("w:background").attribute("w:color").as_string());
    BodyReader reader(styles, deletions, file);
    reader.read(document, {page});
    std::string lines = reader.lines();
    if (valid_utf8(lines) != lines) fail("{} is damaged: its text is not UTF-8", file);
    reader.in_doubt().warn(file, observer);
    if (!document.find_node(lies_over_text).empty())
        observer.warning(file +
                         " has a shape or a picture in front of its text; any words under it are "
                         "kept, so delete those that should go");
    return lines;
}

}  // namespace earful
