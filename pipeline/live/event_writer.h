#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "pipeline/style/replacement_check.h"
#include "pipeline/transcript/events.h"

namespace earful {

/// Turns what happens to one speaker's utterances into events, leaving out those that say nothing.
class EventWriter {
public:
    /// `events` receives them, `numbers` counts utterances, and `check` sees the committed words.
    /// They must outlive this object.
    EventWriter(std::string speaker, bool timed_words, std::vector<LiveEvent>& events,
                std::size_t& numbers, ReplacementCheck& check, Restyler restyler)
        : speaker_(std::move(speaker)),
          timed_words_(timed_words),
          events_(&events),
          numbers_(&numbers),
          check_(&check),
          restyler_(std::move(restyler)) {}

    /// Words that the next could still change, such as "twenty", stay in the draft until then.
    void commit(std::vector<Word> words, const std::string& language);
    void draft(std::vector<Word> words, const std::string& language);
    void end(Interval speech);
    void gap(Interval time, const std::string& reason);
    /// A hole in the audio, which is reported as one gap when it ends.
    void extend_hole(Interval time, const std::string& reason);
    void end_hole();

    /// Whether this speaker said these two words, one after the other, at about their time.
    bool has_said(const Word& first, const Word& second) const;
    bool has_committed() const { return has_committed_; }

private:
    std::size_t number();
    void publish(std::span<const Word> words);
    void open_sentence(std::span<Word> words) const;

    std::string speaker_;
    bool timed_words_;
    std::vector<LiveEvent>* events_;
    std::size_t* numbers_;
    ReplacementCheck* check_;
    Restyler restyler_;
    Samples reached_ = 0;                ///< The exact end of the latest committed word.
    std::optional<std::size_t> number_;  ///< Of the utterance, once it has had an event.
    std::deque<Word> latest_;            ///< Committed.
    std::vector<Word> draft_;
    std::string shown_draft_;
    bool draft_is_stale_ = false;
    bool has_committed_ = false;
    bool follows_pause_ = false;  ///< No draft came with the latest commit.
    std::optional<GapEvent> hole_;
};

}  // namespace earful
