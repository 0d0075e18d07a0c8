#include "pipeline/transcript/formats/word_document.h"

#include <fmt/format.h>

#include "pipeline/transcript/formats/cells.h"
#include "pipeline/transcript/formats/plain_text.h"
#include "pipeline/transcript/formats/speaker_label.h"
#include "support/pattern.h"
#include "support/text.h"
#include "support/zip.h"

namespace earful {
namespace {

constexpr std::string_view declaration =
    "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n";
constexpr std::string_view word_namespace =
    R"(xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main")";

constexpr std::string_view content_types =
    R"(<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">)"
    R"(<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>)"
    R"(<Default Extension="xml" ContentType="application/xml"/>)"
    R"(<Override PartName="/word/document.xml" ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"/>)"
    R"(<Override PartName="/word/styles.xml" ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.styles+xml"/>)"
    "</Types>";

// Sizes are in half points, and distances in twentieths of a point.
constexpr std::string_view document_styles =
    R"(<w:docDefaults><w:rPrDefault><w:rPr><w:rFonts w:ascii="Calibri" w:hAnsi="Calibri"/><w:sz w:val="22"/></w:rPr></w:rPrDefault></w:docDefaults>)"
    R"(<w:style w:type="paragraph" w:default="1" w:styleId="Normal"><w:name w:val="Normal"/><w:qFormat/><w:pPr><w:spacing w:after="160" w:line="276" w:lineRule="auto"/></w:pPr></w:style>)"
    R"(<w:style w:type="paragraph" w:styleId="Title"><w:name w:val="Title"/><w:basedOn w:val="Normal"/><w:qFormat/><w:rPr><w:b/><w:sz w:val="36"/></w:rPr></w:style>)"
    R"(<w:style w:type="character" w:customStyle="1" w:styleId="Time"><w:name w:val="Time"/><w:qFormat/><w:rPr><w:noProof/><w:color w:val="666666"/><w:sz w:val="18"/></w:rPr></w:style>)"
    R"(<w:style w:type="character" w:customStyle="1" w:styleId="Speaker"><w:name w:val="Speaker"/><w:qFormat/><w:rPr><w:b/></w:rPr></w:style>)";

std::string relationship(std::string_view type, std::string_view target) {
    return fmt::format(
        R"({}<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">)"
        R"(<Relationship Id="rId1" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/{}" Target="{}"/>)"
        "</Relationships>",
        declaration, type, target);
}

std::string text_run(std::string_view properties, std::string_view text) {
    static const Pattern forbidden(R"([\x{FFFE}\x{FFFF}])");  // XML cannot hold them.
    if (text.empty()) return "";
    return fmt::format(
        R"(<w:r><w:rPr>{}</w:rPr><w:t xml:space="preserve">{}</w:t></w:r>)", properties,
        escape_markup(forbidden.replaced(single_line(text), [](auto) { return "\uFFFD"; })));
}

std::string word_paragraph(const Paragraph& paragraph) {
    static const Pattern from_the_right(R"(^\P{L}*+[\p{Arabic}\p{Hebrew}])");
    const bool is_reversed = from_the_right.is_in(paragraph.text);
    std::string properties = is_reversed ? "<w:rtl/>" : "";
    // The spelling checker goes by it.
    if (const std::string code = language_attribute(paragraph.segments.front()->language);
        !code.empty())
        properties += fmt::format(R"(<w:lang w:val="{0}" w:eastAsia="{0}" w:bidi="{0}"/>)", code);
    return fmt::format(
        "<w:p>{}{}{}{}</w:p>", is_reversed ? "<w:pPr><w:bidi/></w:pPr>" : "",
        text_run(R"(<w:rStyle w:val="Time"/>)", fmt::format("[{}] ", paragraph.clock())),
        text_run(R"(<w:rStyle w:val="Speaker"/>)", speaker_label(paragraph.speaker())),
        text_run(properties, paragraph.text));
}

}  // namespace

std::string to_docx(const Transcript& transcript, const std::string& title) {
    std::string body = fmt::format(R"(<w:p><w:pPr><w:pStyle w:val="Title"/></w:pPr>{}</w:p>)",
                                   text_run("", title));
    for (const Paragraph& paragraph : paragraphs_of(transcript)) body += word_paragraph(paragraph);
    const std::array<ZipEntry, 5> parts{{
        {"[Content_Types].xml", fmt::format("{}{}", declaration, content_types)},
        {"_rels/.rels", relationship("officeDocument", "word/document.xml")},
        {"word/document.xml", fmt::format("{}<w:document {}><w:body>{}</w:body></w:document>",
                                          declaration, word_namespace, body)},
        {"word/_rels/document.xml.rels", relationship("styles", "styles.xml")},
        {"word/styles.xml",
         fmt::format("{}<w:styles {}>{}</w:styles>", declaration, word_namespace, document_styles)},
    }};
    return zipped(parts);
}

}  // namespace earful
