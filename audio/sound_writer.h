#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "audio/sound_format.h"
#include "support/platform/file.h"

struct sf_private_tag;

namespace earful {

enum class Container : std::uint8_t { wav, flac };

inline const char* extension_of(Container container) {
    return container == Container::wav ? "wav" : "flac";
}

/// Writes audio of any rate, channels and depth, exactly. Every call throws Error if it cannot.
class SoundWriter {
public:
    /// Throws Error unless the container can hold that format exactly.
    static void check(Container container, const SoundFormat& format, const std::string& source);

    /// A WAV file that may come to `most_frames`, and so pass 4 GB, is written as RF64.
    SoundWriter(std::unique_ptr<DraftFile> draft, Container container, const SoundFormat& format,
                std::int64_t most_frames);

    /// Whole frames; full scale is 1.
    void write(std::span<const double> interleaved);
    /// Completes the file, which is then for the caller to commit.
    std::unique_ptr<DraftFile> finish();

private:
    std::unique_ptr<DraftFile> draft_;
    SoundFormat format_;
    std::int64_t room_;  ///< In frames.
    std::unique_ptr<sf_private_tag, int (*)(sf_private_tag*)> sound_;
    std::vector<int> whole_;
};

}  // namespace earful
