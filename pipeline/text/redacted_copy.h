#pragma once

#include <filesystem>

#include "pipeline/text/audio_redaction.h"
#include "pipeline/text/pseudonyms.h"
#include "pipeline/transcript/formats/cues.h"

// Writes the files of a redaction into the folder to share.
namespace earful {

struct RedactionOutput {
    std::filesystem::path folder;
    std::vector<std::string> formats{"json"};
    CueLimits cues{};
    bool has_page_sound = true;
    AudioRedactionOptions audio{};  ///< Without a recording, only the text is redacted.
    bool hides_name = false;  ///< The input's name holds a changed name, or another input's secret.
};

struct RedactedCopy {
    std::vector<std::filesystem::path> paths;
    std::vector<FurtherSilence> further;  ///< By their times.
    bool has_picture = false;
};

/// Throws, before any slow work, for output that could not be made.
void check_redaction_output(const Document& document, const RedactionOutput& output);

/// Writes files that are safe to share. `request` is the one that the marks came from. Throws
/// Error.
RedactedCopy write_redaction(const Document& document, std::span<const Mark> marks,
                             const SpeakerNumbers& speakers, const RedactionRequest& request,
                             const RedactionOutput& output, Observer& observer,
                             const Cancellation& cancellation);

}  // namespace earful
