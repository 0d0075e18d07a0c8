#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "audio/wav_writer.h"
#include "pipeline/transcript/formats/live_text.h"
#include "pipeline/transcript/transcript_builder.h"

namespace earful {

/// Saves live audio and text as they arrive, in files that are whole at every moment. Every call
/// throws Error if it cannot write.
class Recorder {
public:
    /// Takes `prefix`, or the first of "prefix-2", "prefix-3" and so on that names no file yet.
    Recorder(const std::string& prefix, std::span<const DeviceKind> sources, Audience audience = {},
             Samples longest_file = WavWriter::longest);

    const std::string& prefix() const { return prefix_; }

    void write(std::size_t source, std::span<const float> samples);
    void write_silence(std::size_t source, Samples length);
    void write(const LiveEvent& event);
    /// So far. Its speakers are the sources.
    Transcript transcript() const;
    /// Adds that, or what was made of it, as JSON.
    void finish(const Transcript& transcript);

private:
    struct Track {
        std::string stem;  ///< Follows the prefix.
        std::optional<WavWriter> writer;
        int part = 1;
        Samples length = 0;
    };

    bool claim(const std::string& prefix);
    /// Goes on in a new file unless this much more fits.
    WavWriter& room_for(Track& track, Samples length);
    File create(const std::string& path) const;
    std::string audio_path(const Track& track) const;

    std::string prefix_;
    Audience audience_;
    Samples longest_file_;
    std::vector<Track> tracks_;
    std::optional<File> events_;
    std::optional<File> text_;
    LiveText lines_{LiveText::saved_patience};
    TranscriptBuilder builder_;
};

}  // namespace earful
