#pragma once

#include <span>
#include <string>
#include <vector>

#include "support/text_span.h"
#include "support/word.h"

// What the stages of restyling share. Each word has its author, and is valid UTF-8.
namespace earful::style {

/// A speaker's latest words.
struct Excerpt {
    std::span<const Word> words;
    std::size_t first = 0;  ///< Those before it are written already, and only give context.
    bool is_whole = true;   ///< If not, more may follow.
};

struct Rewritten {
    std::vector<Word> words;
    std::size_t end = 0;  ///< From this one on, the excerpt's words depend on what follows.
};

inline bool is_english(const Word& word) {
    return word.author->language == "en";
}

/// Changes words by their joined text.
class WordEditor {
public:
    /// `words` must outlive this object.
    explicit WordEditor(std::span<const Word> words);

    const std::string& text() const { return text_; }
    std::size_t start_of(std::size_t word) const { return starts_[word]; }
    std::size_t word_at(std::size_t byte) const;

    /// Spans come in order, and are not empty.
    void replace(TextSpan span, std::string text) { edits_.push_back({span, std::move(text)}); }
    /// The words from `first` to before `end`, or to before an edit that reaches past that. Those
    /// that an edit joins pass on their whole time, their least probability and their first author.
    Rewritten result(std::size_t first, std::size_t end) const;

private:
    struct Edit {
        TextSpan span;
        std::string text;
    };

    std::span<const Word> words_;
    std::string text_;
    std::vector<std::size_t> starts_;  ///< Of each word, and then the end.
    std::vector<Edit> edits_;
};

}  // namespace earful::style
