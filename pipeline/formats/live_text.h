#pragma once

#include <optional>
#include <string>

#include "pipeline/live/events.h"

namespace earful {

/// Committed words as plain text: a line for each utterance, or each change of speaker.
class LiveText {
public:
    /// What the event adds to the text.
    std::string append(const LiveEvent& event);
    /// Whose line is unfinished, if one is.
    const std::optional<std::string>& open_speaker() const { return open_speaker_; }
    /// Ends an unfinished line.
    std::string end_line();

private:
    std::optional<std::string> open_speaker_;
};

/// "system: ", or nothing for no speaker.
std::string speaker_label(const std::string& speaker);

}  // namespace earful
