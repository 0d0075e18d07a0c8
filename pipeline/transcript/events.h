#pragma once

#include <string>
#include <variant>
#include <vector>

#include "audio/live/live_source.h"
#include "support/modes.h"
#include "support/word.h"

// What live transcription reports. Times count from the first captured sample. `speaker` is empty
// when there is one source.
namespace earful {

struct ListeningEvent {
    std::vector<SourceInfo> sources;
    std::string model;
    Precision precision = Precision::int8;
    std::string gate;
    bool timed_words = true;
};

/// Replaces that speaker's draft, which follows their committed text.
struct DraftEvent {
    std::string speaker;
    std::size_t utterance = 0;
    std::string text;
    Samples start = 0;  ///< Of its first word.
};

/// Final. Joined, one speaker's commits are their transcript.
struct CommitEvent {
    std::string speaker;
    std::size_t utterance = 0;
    std::string language;
    std::vector<Word> words;  ///< At least one.
    bool timed_words = true;  ///< If not, their times are rough guesses.
    std::string model{};      ///< Empty unless the session has several that may write.
    std::string person{};     ///< Who said it, if speakers are told apart.

    Interval time() const { return {words.front().time.start, words.back().time.end}; }
    std::string text() const { return text_of(words); }
    const std::string& label() const { return person.empty() ? speaker : person; }
};

/// The utterance is wholly committed.
struct EndEvent {
    std::string speaker;
    std::size_t utterance = 0;
    Interval time;
};

/// Audio that is missing, or speech that has no text.
struct GapEvent {
    std::string speaker;
    Interval time;
    std::string reason;
};

using LiveEvent = std::variant<ListeningEvent, DraftEvent, CommitEvent, EndEvent, GapEvent, Notice>;

}  // namespace earful
