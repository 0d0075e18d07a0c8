#include "support/text.h"

#include <fmt/ranges.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <map>
#include <memory>

#include "support/pattern.h"

namespace earful {
namespace {

constexpr std::string_view replacement_character = "\xEF\xBF\xBD";

struct Character {
    utf8proc_int32_t point = 0;
    std::size_t bytes = 0;  ///< Zero if the text starts with no valid character.
};

Character first_character(std::string_view text) {
    Character character;
    const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                         std::ssize(text), &character.point);
    if (length > 0) character.bytes = static_cast<std::size_t>(length);
    return character;
}

template <class Keep>
std::string rewrite(std::string_view bytes, Keep keep, std::string_view stand_in = " ") {
    std::string text;
    text.reserve(bytes.size());
    while (!bytes.empty()) {
        if (const auto [point, length] = first_character(bytes); length > 0) {
            text += keep(point) ? bytes.substr(0, length) : stand_in;
            bytes.remove_prefix(length);
            continue;
        }
        text += replacement_character;
        do {  // A character that was cut short takes its continuation bytes with it.
            bytes.remove_prefix(1);
        } while (!bytes.empty() && (static_cast<unsigned char>(bytes.front()) & 0xC0U) == 0x80U);
    }
    return text;
}

/// `text` is valid UTF-8, and holds no zero.
std::string converted(decltype(utf8proc_NFC) convert, const std::string& text) {
    const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> result(
        convert(reinterpret_cast<const utf8proc_uint8_t*>(text.c_str())), std::free);
    if (!result) throw std::bad_alloc();
    return reinterpret_cast<const char*>(result.get());
}

bool ends_with_mark(std::string_view text, std::initializer_list<std::string_view> marks) {
    const auto drop_any = [&](std::initializer_list<std::string_view> endings) {
        const auto* found =
            std::ranges::find_if(endings, [&](auto ending) { return text.ends_with(ending); });
        if (found != endings.end()) text.remove_suffix(found->size());
        return found != endings.end();
    };
    while (drop_any({" ", "\"", "'", ")", "”", "’", "»", "」", "』", "）"})) {
    }
    return drop_any(marks);
}

/// Small kana lengthen the syllable before them, so no line may start with one.
bool is_small_kana(std::string_view character) {
    constexpr std::string_view kana = "ぁぃぅぇぉっゃゅょゎァィゥェォッャュョヮ";
    return character.size() == 3 && kana.find(character) != std::string_view::npos;
}

}  // namespace

std::string valid_utf8(std::string_view bytes) {
    return rewrite(bytes, [](utf8proc_int32_t) { return true; });
}

std::string single_line(std::string_view bytes) {
    return rewrite(bytes, [](utf8proc_int32_t point) {
        const auto category = utf8proc_category(point);
        return category != UTF8PROC_CATEGORY_CC && category != UTF8PROC_CATEGORY_ZL &&
               category != UTF8PROC_CATEGORY_ZP;
    });
}

std::string without_commands(std::string_view bytes) {
    const auto is_harmless = [](utf8proc_int32_t point) {
        return utf8proc_category(point) != UTF8PROC_CATEGORY_CC || point == '\t' || point == '\n' ||
               point == '\r';
    };
    return rewrite(bytes, is_harmless, replacement_character);
}

std::string without_colours(std::string_view text) {
    static const Pattern colour(R"(\e\[[0-9;]{0,40}m)");
    return colour.replaced(text, [](auto) { return ""; });
}

std::string_view clip_to_columns(std::string_view text, std::size_t columns) {
    std::size_t end = 0;
    for (;;) {
        const auto [point, length] = first_character(text.substr(end));
        const auto width = static_cast<std::size_t>(length > 0 ? utf8proc_charwidth(point) : 0);
        if (length == 0 || width > columns) return text.substr(0, end);
        columns -= width;
        end += length;
    }
}

std::string normalised(std::string_view text) {
    const std::string plain = rewrite(single_line(text), [](utf8proc_int32_t point) {
        return utf8proc_category(point) != UTF8PROC_CATEGORY_ZS;
    });
    return join(split(converted(utf8proc_NFC, plain), ' '), " ");
}

std::size_t columns_of(std::string_view text) {
    std::size_t columns = 0;
    for (Character c; (c = first_character(text)).bytes > 0; text.remove_prefix(c.bytes)) {
        columns += static_cast<std::size_t>(utf8proc_charwidth(c.point));
    }
    return columns;
}

std::string utf8_of(char32_t point) {
    const auto wanted = static_cast<utf8proc_int32_t>(point);
    std::array<utf8proc_uint8_t, 4> bytes{};
    const auto length = utf8proc_encode_char(
        wanted != 0 && utf8proc_codepoint_valid(wanted) ? wanted : 0xFFFD, bytes.data());
    return {bytes.begin(), bytes.begin() + length};
}

std::string spoken_form(std::string_view text) {
    std::string kept;
    for (Character c; (c = first_character(text)).bytes > 0; text.remove_prefix(c.bytes)) {
        const auto category = utf8proc_category(c.point);
        if (category < UTF8PROC_CATEGORY_LU || category > UTF8PROC_CATEGORY_NO) continue;
        kept += utf8_of(static_cast<char32_t>(utf8proc_tolower(c.point)));
    }
    return kept;
}

std::string bare_form(std::string_view text) {
    std::string form = spoken_form(text);
    if (std::ranges::none_of(form, [](char byte) { return (byte & 0x80) != 0; })) return form;
    // Unicode does not part these into a letter and a mark.
    static const std::map<utf8proc_int32_t, const char*> plain{
        {U'ł', "l"}, {U'ø', "o"},  {U'đ', "d"},  {U'ð', "d"},  {U'ı', "i"}, {U'ħ', "h"},
        {U'ŧ', "t"}, {U'æ', "ae"}, {U'œ', "oe"}, {U'þ', "th"}, {U'ʻ', ""},  {U'ʼ', ""}};
    const std::string parted = converted(utf8proc_NFD, converted(utf8proc_NFKC_Casefold, form));
    form.clear();
    text = parted;
    for (Character c; (c = first_character(text)).bytes > 0; text.remove_prefix(c.bytes)) {
        if (c.point < 0x300 || c.point > 0x36F)
            form += plain.contains(c.point) ? plain.at(c.point) : text.substr(0, c.bytes);
    }
    return form;
}

std::string capitalised(std::string_view word) {
    static const Pattern plain(R"(^[\s\p{P}]*\K\p{Ll}(?!.*\p{Lu}))");
    return plain.replaced(word, [](std::string_view match) {
        return utf8_of(static_cast<char32_t>(utf8proc_totitle(first_character(match).point)));
    });
}

bool starts_unspaced(std::string_view text) {
    constexpr std::array<std::array<utf8proc_int32_t, 2>, 6> blocks{{
        {0x0E00, 0x109F},    // Thai, Lao, Tibetan, Myanmar
        {0x1780, 0x17FF},    // Khmer
        {0x3040, 0x30FF},    // Kana
        {0x3400, 0x9FFF},    // Han
        {0xF900, 0xFAFF},    // Han, compatibility
        {0x20000, 0x3FFFF},  // Han, rare
    }};
    const auto point = first_character(text).point;
    return utf8proc_category(point) == UTF8PROC_CATEGORY_LO &&
           std::ranges::any_of(
               blocks, [&](const auto& block) { return block[0] <= point && point <= block[1]; });
}

bool ends_sentence(std::string_view text) {
    const std::string_view last = text.substr(text.rfind(' ') + 1);
    constexpr std::array<std::string_view, 8> titles{"Mr.", "Mrs.",  "Ms.", "Dr.",
                                                     "St.", "Prof.", "Sr.", "vs."};
    const bool is_initial =
        last.size() == 2 && last[0] >= 'A' && last[0] <= 'Z' && last[0] != 'I' && last[1] == '.';
    return !is_initial && std::ranges::find(titles, last) == titles.end() &&
           ends_with_mark(text, {".", "?", "!", "…", "。", "？", "！", "।", "؟"});
}

std::vector<std::string_view> characters_of(std::string_view text) {
    std::vector<std::string_view> characters;
    for (Character c; (c = first_character(text)).bytes > 0; text.remove_prefix(c.bytes))
        characters.push_back(text.substr(0, c.bytes));
    return characters;
}

bool is_ideograph(std::string_view character) {
    return starts_unspaced(character) && first_character(character).point >= 0x3400;
}

bool is_letter_or_digit(std::string_view character) {
    return std::string_view("LN").find(*utf8proc_category_string(
               first_character(character).point)) != std::string_view::npos;
}

bool is_hiragana(std::string_view character) {
    const auto point = first_character(character).point;
    return point >= 0x3041 && point <= 0x309F;
}

bool ends_clause(std::string_view text) {
    return ends_with_mark(text, {",", ";", ":", "—", "–", "，", "、", "；", "：", "،"});
}

std::vector<std::string_view> split_into_words(std::string_view text) {
    std::vector<std::string_view> words;
    std::size_t start = 0;
    bool has_letters = false;
    for (std::size_t at = 0; at < text.size();) {
        const Character c = first_character(text.substr(at));
        const std::string_view own = text.substr(at, c.bytes);
        const auto category = utf8proc_category(c.point);
        const bool opens = c.point >= 0x3000 && category == UTF8PROC_CATEGORY_PS;
        // French sets some marks off with a space, which is no place to break.
        const bool is_space = own == " " && text.substr(at + 1, 1).find_first_of("?!:;") != 0;
        if (has_letters && (is_space || opens || (starts_unspaced(own) && !is_small_kana(own)))) {
            words.push_back(text.substr(start, at - start));
            start = at;
            has_letters = false;
        }
        has_letters =
            has_letters || (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_NO);
        at += c.bytes;
    }
    if (start < text.size()) words.push_back(text.substr(start));
    return words;
}

std::string_view trim(std::string_view text) {
    constexpr std::string_view spaces = " \t\r\n";
    const auto first = text.find_first_not_of(spaces);
    if (first == std::string_view::npos) return {};
    return text.substr(first, text.find_last_not_of(spaces) - first + 1);
}

std::string as_continuation(std::string_view bytes) {
    const std::string line = single_line(bytes);
    return std::string(line.starts_with(' ') ? " " : "").append(trim(line));
}

std::string ascii_lowercase(std::string_view text) {
    std::string lower(text);
    for (char& c : lower) {
        if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
    }
    return lower;
}

std::vector<std::string> split(std::string_view text, char separator) {
    std::vector<std::string> parts;
    while (!text.empty()) {
        const auto length = std::min(text.find(separator), text.size());
        if (length > 0) parts.emplace_back(text.substr(0, length));
        text.remove_prefix(std::min(length + 1, text.size()));
    }
    return parts;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
    return fmt::to_string(fmt::join(parts, separator));
}

std::string clock_text(double seconds, int decimals) {
    const auto steps = std::llround(std::pow(10, decimals));
    const auto count = std::llround(seconds * static_cast<double>(steps));
    const auto whole = count / steps;
    const std::string fraction =
        decimals > 0 ? fmt::format(".{:0{}}", count % steps, decimals) : "";
    if (whole < 3600) return fmt::format("{}:{:02}{}", whole / 60, whole % 60, fraction);
    return fmt::format("{}:{:02}:{:02}{}", whole / 3600, whole / 60 % 60, whole % 60, fraction);
}

std::optional<std::string> environment(const char* name) {
    const char* value = std::getenv(name);
    if (value == nullptr || *value == '\0') return std::nullopt;
    return value;
}

}  // namespace earful
