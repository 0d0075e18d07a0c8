#include "pipeline/text/word_styles.h"

#include <algorithm>
#include <array>

#include "pipeline/transcript/wording.h"

namespace earful {
namespace {

constexpr int smallest_legible = 6;   // In half points.
constexpr int most_base_styles = 32;  // They may form a ring.

std::string_view setting_of(pugi::xml_node property) {
    return property.attribute("w:val").as_string();
}

std::optional<bool> switch_of(pugi::xml_node property) {
    if (property.empty()) return std::nullopt;
    return setting_of(property).empty() || is_among(setting_of(property), "1 true on");
}

WordFormat::Colour highlight_of(pugi::xml_node property) {
    // CSS has some of these names, but for other colours.
    static const std::map<std::string_view, std::string_view> own{
        {"green", "00FF00"},       {"darkBlue", "000080"}, {"darkCyan", "008080"},
        {"darkGreen", "008000"},   {"darkRed", "800000"},  {"darkYellow", "808000"},
        {"darkMagenta", "800080"}, {"darkGray", "808080"}, {"lightGray", "C0C0C0"}};
    const auto found = own.find(setting_of(property));
    return {!property.empty(),
            colour_in(found != own.end() ? found->second : setting_of(property))};
}

WordFormat::Colour shading_of(pugi::xml_node properties) {
    const pugi::xml_node shading = properties.child("w:shd");
    if (setting_of(shading) == "solid")
        return {true, colour_in(shading.attribute("w:color").as_string()).value_or(Rgb{})};
    return {!shading.empty(), colour_in(shading.attribute("w:fill").as_string())};
}

}  // namespace

WordFormat WordFormat::of(pugi::xml_node owner) {
    const pugi::xml_node run = owner.child("w:rPr");
    const pugi::xml_node ink = run.child("w:color");
    WordFormat format;
    format.ink = {!ink.empty(), colour_in(setting_of(ink))};
    format.highlight = highlight_of(run.child("w:highlight"));
    format.shading = shading_of(run);
    for (const char* name : {"w:tblPr", "w:tcPr", "w:pPr"}) {
        // Through one that has no colour, the ground below is seen.
        if (const Colour ground = shading_of(owner.child(name)); ground.rgb) format.ground = ground;
    }
    format.is_struck = switch_of(run.child("w:strike"));
    format.is_struck_twice = switch_of(run.child("w:dstrike"));
    format.is_hidden = switch_of(run.child("w:vanish"));
    if (const pugi::xml_attribute size = run.child("w:sz").attribute("w:val"); size.as_int() > 0)
        format.is_tiny = size.as_int() < smallest_legible;
    if (const std::string_view font = run.child("w:rFonts").attribute("w:ascii").as_string();
        !font.empty())
        format.is_in_pictures = font.find("dings") != std::string_view::npos;
    return format;
}

WordFormat WordFormat::under(const WordFormat& inner) const {
    WordFormat both = *this;
    for (const auto colour :
         {&WordFormat::ink, &WordFormat::highlight, &WordFormat::shading, &WordFormat::ground}) {
        if ((inner.*colour).is_set) both.*colour = inner.*colour;
    }
    for (const auto flag :
         {&WordFormat::is_struck, &WordFormat::is_struck_twice, &WordFormat::is_hidden,
          &WordFormat::is_tiny, &WordFormat::is_in_pictures}) {
        if ((inner.*flag).has_value()) both.*flag = inner.*flag;
    }
    return both;
}

Struck WordFormat::verdict() const {
    if (is_struck == true || is_struck_twice == true || is_hidden == true) return Struck::yes;
    const Struck least = is_tiny == true || is_in_pictures == true ? Struck::perhaps : Struck::no;
    // Word turns automatic ink white on dark shading, but not on a highlight.
    if (highlight.rgb)
        return std::max(least, judge_contrast(ink.rgb.value_or(Rgb{}), highlight.rgb));
    if (shading.rgb) return std::max(least, judge_contrast(ink.rgb, shading.rgb));
    // A table's style may colour its first row, or any other part, in ways that are not read.
    return std::max(least, std::min(judge_contrast(ink.rgb, ground.rgb), Struck::perhaps));
}

WordStyles::WordStyles(pugi::xml_node styles)
    : defaults_(WordFormat::of(styles.child("w:docDefaults").child("w:rPrDefault"))) {
    std::map<std::string_view, std::pair<WordFormat, std::string_view>> own;  // And its base's id.
    for (const pugi::xml_node style : styles.children("w:style")) {
        const std::string_view id = style.attribute("w:styleId").as_string();
        if (id.empty()) continue;
        own[id] = {WordFormat::of(style), setting_of(style.child("w:basedOn"))};
        if (style.attribute("w:default").as_bool() &&
            std::string_view(style.attribute("w:type").as_string()) == "paragraph")
            usual_paragraph_ = id;
    }
    for (const auto& [id, style] : own) {
        WordFormat format = style.first;
        auto base = own.find(style.second);
        for (int step = 0; step < most_base_styles && base != own.end(); ++step) {
            format = base->second.first.under(format);
            base = own.find(base->second.second);
        }
        formats_.emplace(id, format);
    }
}

const WordFormat& WordStyles::named(const std::string& id) const {
    static const WordFormat plain;
    const auto found = formats_.find(id);
    return found == formats_.end() ? plain : found->second;
}

WordFormat WordStyles::within(pugi::xml_node element, const WordFormat& outer) const {
    std::string id = std::string_view(element.name()) == "w:p" ? usual_paragraph_ : "";
    for (const char* path : {"w:rPr/w:rStyle", "w:pPr/w:pStyle", "w:tblPr/w:tblStyle"}) {
        if (const auto style = element.first_element_by_path(path); !style.empty())
            id = setting_of(style);
    }
    // Word lets a stroke in a run's style undo that of its paragraph's, but LibreOffice does not.
    // Whoever set both meant the words to go.
    return outer.under(named(id)).under(WordFormat::of(element));
}

}  // namespace earful
