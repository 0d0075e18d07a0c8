#pragma once

#include <optional>
#include <string>
#include <vector>

#include "pipeline/transcript/events.h"
#include "pipeline/transcript/formats/speaker_label.h"

namespace earful {

/// Committed words as plain text: a line for each utterance, or each change of speaker. Someone who
/// talks over another is held back until the other's sentence ends.
class LiveText {
public:
    /// For a session's saved text, since a crash would lose what is held back.
    static constexpr Samples saved_patience = milliseconds(1000);

    /// Words are held back for at most `patience` of the other's speech.
    explicit LiveText(Samples patience = milliseconds(8000)) : patience_(patience) {}

    /// What the event adds to the text.
    std::string append(const LiveEvent& event);
    /// Gives what is held back, and ends an unfinished line.
    std::string finish();

    /// Whose line is unfinished, if one is.
    const std::optional<std::string>& open_speaker() const { return open_speaker_; }
    std::string held_text(const std::string& speaker) const;

private:
    struct Piece {
        std::string speaker;
        std::string text;  ///< Empty for the end of an utterance.
        std::string label{};
    };

    std::string write(const Piece& piece);
    std::string release();
    std::string end_line();

    Samples patience_;
    std::optional<std::string> open_speaker_;
    std::string open_label_;
    bool in_sentence_ = false;
    Samples held_since_ = 0;
    Samples latest_ = 0;
    std::vector<Piece> held_;
};

}  // namespace earful
