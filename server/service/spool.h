#pragma once

#include <optional>

#include "audio/audio_reader.h"
#include "support/platform/file.h"

namespace earful::server {

/// A client's audio, in a file that has no name and is gone with its last holder.
class Spool {
public:
    /// `limit` is in bytes. Throws Refusal, as does `add`.
    explicit Spool(std::uint64_t limit);

    void add(std::string_view bytes);
    std::uint64_t size() const { return size_; }
    std::string bytes() const { return file_->bytes_at(0, size_); }
    AudioOrigin origin() const { return AudioOrigin(file_); }
    /// Throws Error if it holds no audio.
    std::unique_ptr<AudioReader> open(const Cancellation& cancellation) const;

    std::optional<RawFormat> raw;  ///< If the samples have no header.
    std::optional<Interval> part;  ///< If not all is wanted.

private:
    std::shared_ptr<const File> file_;
    std::uint64_t limit_;
    std::uint64_t size_ = 0;
};

}  // namespace earful::server
