#include "pipeline/routing/abrupt_end.h"

#include <algorithm>

#include "support/text.h"

namespace earful::routing {
namespace {

/// Speech that comes this near the end of the sound may have been cut off.
constexpr Samples abrupt = milliseconds(250);
/// Invented words are given the times of the last real one.
constexpr Samples last_moment = milliseconds(550);
constexpr Samples heard_again = milliseconds(3000);
constexpr float likely = 0.9F;
constexpr float guess = 0.6F;
/// With nothing to compare, only words under this go.
constexpr float unlikely = 0.5F;

/// Whether they start alike, and not merely because both models guess the same little word.
bool confirms(const Word& a, const Word& b) {
    constexpr std::size_t bytes = 4;
    const std::string form = spoken_form(a.text);
    return form.substr(0, bytes) == spoken_form(b.text).substr(0, bytes) &&
           (form.size() >= bytes || std::max(a.probability, b.probability) >= guess);
}

/// From when words may be invented. One that leaves a sentence open may come a pause earlier.
Samples start_of_last_moment(std::span<const Word> words, Samples end) {
    if (words.empty() || ends_clause(words.back().text) || ends_sentence(words.back().text))
        return end - last_moment;
    return std::clamp(words.back().time.start, end - 2 * last_moment, end - last_moment);
}

bool ends_unsurely(std::span<const Word> words, Samples from, float bar) {
    return words.size() > 1 && std::ranges::any_of(words.subspan(1), [&](const Word& word) {
               return word.time.start >= from && word.probability < bar;
           });
}

}  // namespace

void drop_unconfirmed_end(Opinion& opinion, const Opinion& other, Samples end) {
    std::vector<Word>& words = opinion.words;
    const Samples from = start_of_last_moment(words, end);
    if (other.words.empty() || !ends_unsurely(words, from, likely)) return;
    // The other may have made up an ending too, but hardly the same one.
    const bool may_be_invented = other.words.size() > 1 && other.words.back().probability < 0.8F;
    const auto theirs = std::span(other.words).last(may_be_invented ? 2 : 1);
    for (auto word = words.end() - 1;; --word) {
        if (std::ranges::any_of(theirs, [&](const Word& one) { return confirms(one, *word); }))
            return void(words.erase(word + 1, words.end()));
        if (word == words.begin() || word->time.start < from) break;
    }
    while (ends_unsurely(words, end - last_moment, unlikely)) words.pop_back();
}

void drop_words_past_the_end(const Inquiry& inquiry, const Passage& passage, Opinion& opinion) {
    const Samples end = passage.end_of_sound();
    std::vector<Word>& words = opinion.words;
    // Words that have a stretch to themselves finish no sentence.
    const bool has_run_on =
        passage.stretches().size() == 1 || passage.stretches().back().start < end - last_moment;
    const Samples from = start_of_last_moment(words, end);
    const bool is_cut_off = passage.spoken().end >= end - abrupt;
    const bool is_left_open = from < end - last_moment;
    if (!(is_cut_off || is_left_open) || !has_run_on ||
        !ends_unsurely(words, from, is_cut_off ? likely : guess))
        return;
    const std::string language = words.back().author->language;
    if (Member* listener = inquiry.team.listener();
        listener != nullptr && listener->knows(language))
        return drop_unconfirmed_end(
            opinion, inquiry.ask(*listener, passage.within({end - heard_again, end}), language),
            end);
    while (ends_unsurely(words, end - last_moment, unlikely)) words.pop_back();
}

}  // namespace earful::routing
