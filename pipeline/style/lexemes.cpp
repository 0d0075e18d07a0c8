#include "pipeline/style/lexemes.h"

#include "support/pattern.h"
#include "support/text.h"

namespace earful::style {

Lexemes::Lexemes(std::span<const Word> words, const WordEditor& editor) : text_(editor.text()) {
    constexpr Samples long_pause = milliseconds(2500);
    static const Pattern lexeme(
        R"((?i:[ap]\.m)\b|[\p{L}\p{M}\p{N}]++(?:(?:['’]|(?<=\d)[.,:](?=\d))[\p{L}\p{N}]++){0,9}+)"
        R"(|(?!(?<=[\p{L}\p{N}])-[\p{L}\p{N}])\S)");
    for (std::size_t latest = 0; const TextSpan span : lexeme.find_all(text_)) {
        const std::size_t word = editor.word_at(span.from);
        if (word != latest && words[word].time.start - words[latest].time.end >= long_pause)
            all_.push_back({{span.from, span.from}, "…"});
        latest = word;
        all_.push_back({span, is_english(words[word]) ? ascii_lowercase(span.in(text_)) : ""});
    }
}

std::string_view Lexemes::operator[](Index index) const {
    was_read_past_end_ = was_read_past_end_ || index >= size();
    if (index < 0 || index >= size()) return {};
    return at(index).form;
}

std::string_view Lexemes::as_written(Index index) const {
    return (*this)[index].empty() ? "" : at(index).span.in(text_);
}

bool Lexemes::has_capital(Index index) const {
    static const Pattern capital(R"(^\p{Lu})");
    return capital.is_in(as_written(index));
}

bool Lexemes::starts_sentence(Index index) const {
    return index == 0 || is_among((*this)[index - 1], ". ? ! … : \" “");
}

bool Lexemes::follows_hyphen(Index index) const {
    return index > 0 && !(*this)[index].empty() && text_[at(index).span.from - 1] == '-';
}

}  // namespace earful::style
