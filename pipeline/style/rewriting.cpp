#include "pipeline/style/rewriting.h"

#include <algorithm>

#include "pipeline/transcript/spread_words.h"
#include "support/pattern.h"
#include "support/text.h"

namespace earful::style {
namespace {

void append_in_place_of(std::span<const Word> old, const std::string& text,
                        std::vector<Word>& words) {
    static const Pattern blank(R"([_*#?█■•×—-]{2}|[\[(].*[\])])");      // It stands for a word.
    if (spoken_form(text).empty() && !blank.is_in(valid_utf8(text))) {  // Only punctuation is left.
        if (words.empty()) return;
        std::string& last = words.back().text;
        if (ends_sentence(text) && last.ends_with(',')) last.pop_back();
        if (!ends_clause(last) && !ends_sentence(last)) last += trim(text);
        return;
    }
    const Samples start = old.front().time.start;
    std::vector<Word> fresh = spread_words(text, {start, std::max(start, old.back().time.end)});
    for (std::size_t i = 0; Word & word : fresh) {
        if (fresh.size() == old.size()) word.time = old[i++].time;
        word.probability = std::ranges::min(old, {}, &Word::probability).probability;
        word.author = old.front().author;
        words.push_back(std::move(word));
    }
}

}  // namespace

WordEditor::WordEditor(std::span<const Word> words) : words_(words), starts_{0} {
    for (const Word& word : words) starts_.push_back((text_ += word.text).size());
}

std::size_t WordEditor::word_at(std::size_t byte) const {
    return static_cast<std::size_t>(std::ranges::upper_bound(starts_, byte) - starts_.begin()) - 1;
}

Rewritten WordEditor::result(std::size_t first, std::size_t end) const {
    Rewritten done{{}, first};
    for (auto edit = edits_.begin(); done.end < end;) {
        std::size_t last = done.end + 1;
        std::size_t copied = starts_[done.end];
        std::string text;
        for (; edit != edits_.end() && edit->span.from < starts_[last]; ++edit) {
            text += TextSpan{std::exchange(copied, edit->span.to), edit->span.from}.in(text_);
            text += edit->text;
            last = word_at(copied - 1) + 1;
        }
        if (last > end) break;
        if (copied == starts_[done.end]) {
            done.words.push_back(words_[done.end]);
        } else {
            text += TextSpan{copied, starts_[last]}.in(text_);
            append_in_place_of(words_.first(last).subspan(done.end), text, done.words);
        }
        done.end = last;
    }
    return done;
}

}  // namespace earful::style
