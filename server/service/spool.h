#pragma once

#include <optional>

#include "audio/audio_reader.h"
#include "support/platform/file.h"

namespace earful::server {

/// A client's audio, in a file that has no name and is gone with this object.
class Spool {
public:
    /// `limit` is in bytes. Throws Refusal, as does `add`.
    explicit Spool(std::uint64_t limit);

    void add(std::string_view bytes);
    std::uint64_t size() const { return size_; }
    /// For this process only.
    std::string path() const { return path_to_reopen(file_); }
    /// Throws Error if it holds no audio.
    std::unique_ptr<AudioReader> open(const Cancellation& cancellation) const;

    std::optional<RawFormat> raw;  ///< If the samples have no header.
    std::optional<Interval> part;  ///< If not all is wanted.

private:
    File file_;
    std::uint64_t limit_;
    std::uint64_t size_ = 0;
};

/// With "the audio" for the path of any spool.
std::string without_spool_paths(std::string_view message);

}  // namespace earful::server
