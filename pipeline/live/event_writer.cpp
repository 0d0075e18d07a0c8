#include "pipeline/live/event_writer.h"

#include <algorithm>
#include <utility>

#include "support/pattern.h"
#include "support/text.h"

namespace earful {
namespace {

constexpr std::size_t remembered_words = 256;
constexpr Samples same_moment = milliseconds(700);

bool same_word(const Word& a, const Word& b) {
    return std::abs(a.time.end - b.time.end) < same_moment &&
           spoken_form(a.text) == spoken_form(b.text);
}

/// Words that routing wrote have their authors already.
void credit(std::span<Word> words, const std::string& language) {
    const auto author = std::make_shared<const Authorship>(Authorship{"", language});
    for (Word& word : words) {
        if (!word.author) word.author = author;
    }
}

}  // namespace

std::size_t EventWriter::number() {
    if (!number_) number_ = (*numbers_)++;
    return *number_;
}

// A later pass may join what an earlier one ended, but the full stop cannot be taken back. A model
// that wrote more after the stop has chosen the case itself, as it may after "etc.".
void EventWriter::open_sentence(std::span<Word> words) const {
    static const Pattern abbreviation(R"([.\d].*\.$|…)");
    if (words.empty() || !follows_pause_) return;
    const std::string before = valid_utf8(latest_.back().text);
    if (ends_sentence(before) && !abbreviation.is_in(before))
        words.front().text = capitalised(valid_utf8(words.front().text));
}

void EventWriter::commit(std::vector<Word> words, const std::string& language) {
    if (words.empty()) return;
    open_sentence(words);
    latest_.insert(latest_.end(), words.begin(), words.end());
    while (latest_.size() > remembered_words) latest_.pop_front();
    has_committed_ = true;
    follows_pause_ = false;
    draft_is_stale_ = true;
    credit(words, language);
    for (Word& word : words) {
        const Interval exact = word.exact_time();
        const Samples start = std::max(exact.start, reached_);
        word.time = {start, reached_ = std::max(start, exact.end)};
        word.correction.reset();
    }
    check_->look_in(words, false);
    publish(restyler_.push(std::move(words), false));
}

void EventWriter::publish(std::span<const Word> words) {
    for (auto first = words.begin(); first != words.end();) {
        const Authorship& author = *first->author;
        const auto last = std::find_if(first, words.end(),
                                       [&](const Word& word) { return *word.author != author; });
        events_->emplace_back(CommitEvent{
            speaker_, number(), author.language, {first, last}, timed_words_, author.model});
        first = last;
    }
}

void EventWriter::draft(std::vector<Word> words, const std::string& language) {
    if (draft_is_stale_) follows_pause_ = words.empty();
    open_sentence(words);
    draft_ = words;
    credit(words, language);
    const Samples start = words.empty() ? 0 : words.front().time.start;
    std::string text = text_of(Restyler(restyler_).push(std::move(words), true));
    // A reader may have cleared the draft at the last commit, or may not.
    const bool repeat = std::exchange(draft_is_stale_, false) && !text.empty();
    if (text == shown_draft_ && !repeat) return;
    shown_draft_ = text;
    events_->emplace_back(DraftEvent{speaker_, number(), std::move(text), start});
}

void EventWriter::end(Interval speech) {
    check_->look_in({}, true);
    publish(restyler_.push({}, true));
    draft({}, "");
    if (number_) events_->emplace_back(EndEvent{speaker_, *number_, speech});
    number_.reset();
}

void EventWriter::gap(Interval time, const std::string& reason) {
    if (time.length() <= 0) return;
    publish(restyler_.push({}, true));
    events_->emplace_back(GapEvent{speaker_, time, reason});
}

void EventWriter::extend_hole(Interval time, const std::string& reason) {
    if (hole_ && hole_->reason != reason) end_hole();
    if (!hole_) hole_ = {speaker_, time, reason};
    hole_->time.end = time.end;
}

void EventWriter::end_hole() {
    if (hole_ && !hole_->reason.empty()) gap(hole_->time, hole_->reason);
    hole_.reset();
}

bool EventWriter::has_said(const Word& first, const Word& second) const {
    const auto at = [&](std::size_t i) -> const Word& {
        return i < latest_.size() ? latest_[i] : draft_[i - latest_.size()];
    };
    for (std::size_t i = 1; i < latest_.size() + draft_.size(); ++i) {
        if (same_word(at(i - 1), first) && same_word(at(i), second)) return true;
    }
    return false;
}

}  // namespace earful
