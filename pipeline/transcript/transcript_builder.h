#pragma once

#include <map>
#include <string>

#include "pipeline/transcript/events.h"
#include "pipeline/transcript/transcript.h"

namespace earful {

/// Gathers live events into a transcript, with a segment for each sentence or utterance.
class TranscriptBuilder {
public:
    void add(const LiveEvent& event);
    /// Without a source or a duration, which events do not give.
    Transcript transcript() const;

private:
    void add_words(const CommitEvent& commit);

    Transcript transcript_;
    std::map<std::string, std::size_t> open_segments_;  ///< By speaker.
};

}  // namespace earful
