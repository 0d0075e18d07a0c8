#include "pipeline/transcript/chinese_script.h"

#include <opencc/SimpleConverter.hpp>

#include "support/bundle.h"
#include "support/error.h"
#include "support/pattern.h"
#include "support/text.h"

namespace earful {
namespace {

std::string table_named(const std::string& name) {
    return has_bundle ? in_bundle("opencc/" + name).generic_string() : name;
}

std::string in_script(ChineseScript script, const std::string& text) try {
    // Whisper mixes the two scripts, and the tables know only phrases that are all in one.
    static const opencc::SimpleConverter to_simplified(table_named("t2s.json"));
    std::string simplified = to_simplified.Convert(text);
    if (script == ChineseScript::simplified) return simplified;
    static const opencc::SimpleConverter to_traditional(table_named("s2tw.json"));
    return to_traditional.Convert(simplified);
} catch (const std::runtime_error& error) {
    fail("Chinese needs OpenCC's tables ({}); install libopencc-data", error.what());
}

}  // namespace

ChineseScript script_asked_in(const std::string& typed) {
    static const Pattern traditional(R"((?i)\bzh[-_](?:hant|tw|hk|mo))");
    return traditional.is_in(valid_utf8(typed)) ? ChineseScript::traditional
                                                : ChineseScript::simplified;
}

void write_in(ChineseScript script, std::span<Word> words, const std::string& language) {
    const auto is_mandarin = [&](const Word& word) {
        return (word.author ? word.author->language : language) == "zh";
    };
    if (std::ranges::none_of(words, is_mandarin)) return;
    // All at once, since a character's neighbours choose among its traditional forms.
    const std::string whole = in_script(script, valid_utf8(text_of(words)));
    const std::vector<std::string_view> characters = characters_of(whole);
    auto next = characters.begin();
    for (Word& word : words) {
        std::string text;
        for (auto left = characters_of(valid_utf8(word.text)).size();
             left > 0 && next != characters.end(); --left)
            text += *next++;
        if (is_mandarin(word)) word.text = std::move(text);
    }
}

}  // namespace earful
