#include "pipeline/dictation/run_on.h"

#include <algorithm>

#include "support/pattern.h"
#include "support/text.h"

namespace earful::dictation {
namespace {

std::string uncapitalised(std::string_view word) {
    const std::string_view first = characters_of(word).front();
    const std::string small = spoken_form(first) + std::string(word.substr(first.size()));
    return capitalised(small) == word ? small : std::string(word);
}

/// A model starts every clip with a capital. Only words that are surely no names lose it.
bool is_no_name(const std::string& small, std::string_view before) {
    static const Pattern grammar(
        R"(\A(?:an?|the|and|but|or|nor|so|if|as|at|by|for|from|in|into|of|on|to|with|without|about|)"
        R"(after|before|over|under|until|because|although|while|when|where|whether|which|who|what|why|how|)"
        R"(that|this|these|those|than|then|there|not|no|is|are|was|were|be|been|has|have|had|do|does|did|)"
        R"(can|could|would|should|it|its|he|she|we|you|they|him|her|us|them|me|my|his|our|your|their|)"
        R"(some|any|all|every|more|very|just|also)(?:['’]\w+)?\W*\z)");
    const auto is_it = [&](std::string_view word) {
        word = trim(word);
        return !word.empty() && uncapitalised(word) == word &&
               spoken_form(word) == spoken_form(small);
    };
    return grammar.is_in(small) || std::ranges::any_of(split_into_words(before), is_it);
}

}  // namespace

std::string run_on(std::string_view before, std::string_view heard) {
    static const Pattern needless_space(
        R"([\p{Han}\p{Hiragana}\p{Katakana}。，、！？」]\K (?=[\p{Han}\p{Hiragana}\p{Katakana}]|\z))");
    const std::string text(trim(normalised(single_line(heard))));
    if (spoken_form(text).empty()) return "";
    const std::string_view first = split_into_words(text).front();
    std::string typed(first);
    before = trim(before);
    if (ends_sentence(before)) {
        typed = capitalised(first);
    } else if (const std::string small = uncapitalised(first);
               !before.empty() && is_no_name(small, before)) {
        typed = small;
    }
    typed += text.substr(first.size());
    return needless_space.replaced(typed + ' ', [](auto) { return ""; });
}

}  // namespace earful::dictation
