#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "pipeline/style/rewriting.h"
#include "pipeline/transcript/wording.h"

namespace earful::style {

using Index = std::ptrdiff_t;

/// English as words, numbers and marks. A hyphen between words only parts them, and a long pause
/// is a mark.
class Lexemes {
public:
    /// `editor` is of `words`, and must outlive this object.
    Lexemes(std::span<const Word> words, const WordEditor& editor);

    Index size() const { return std::ssize(all_); }
    /// In lower case. Empty for a word of another language, and beyond either end.
    std::string_view operator[](Index index) const;
    /// Whether anything past the last has been asked for.
    bool was_read_past_end() const { return was_read_past_end_; }

    TextSpan span(Index first, Index end) const {
        return {at(first).span.from, at(end - 1).span.to};
    }
    std::string_view as_written(Index index) const;
    bool has_capital(Index index) const;
    bool starts_sentence(Index index) const;
    bool follows_hyphen(Index index) const;

private:
    struct Lexeme {
        TextSpan span;
        std::string form;
    };

    const Lexeme& at(Index index) const { return all_[static_cast<std::size_t>(index)]; }

    std::string_view text_;
    std::vector<Lexeme> all_;
    mutable bool was_read_past_end_ = false;
};

}  // namespace earful::style
