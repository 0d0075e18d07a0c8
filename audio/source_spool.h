#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <vector>

#include "audio/sound_format.h"
#include "support/clock.h"
#include "support/platform/file.h"

namespace earful {

/// A place in a source, in frames at its own rate.
using SourceFrame = std::int64_t;

/// Holds a source's own samples until it is known which are wanted. They wait in a file with no
/// name, since a segment may last for hours. Every call throws Error if the disk fails.
class SourceSpool {
public:
    SourceSpool(const SoundFormat& format, const std::filesystem::path& folder);

    const SoundFormat& format() const { return format_; }
    SourceFrame end() const { return end_; }
    /// The nearest frame, but no later than `end`.
    SourceFrame frame_at(Samples position) const;

    void append(std::span<const double> interleaved);
    /// Appends silence up to `position`.
    void pad_to(Samples position);
    /// Calls `sink(first frame, interleaved)` on [first, last), a block at a time. It may change
    /// them.
    void read(SourceFrame first, SourceFrame last,
              const std::function<void(SourceFrame, std::span<double>)>& sink);
    void release_before(SourceFrame frame);

private:
    SourceFrame nearest_frame(Samples position) const;
    std::uint64_t offset_of(SourceFrame frame) const;
    void store(std::uint64_t offset, std::span<const double> samples) const;

    SoundFormat format_;
    std::filesystem::path folder_;
    File file_;
    SourceFrame first_ = 0;  ///< What the file starts with.
    SourceFrame end_ = 0;
    std::vector<double> block_;
};

}  // namespace earful
