#pragma once

#include <cstdint>
#include <exception>
#include <limits>
#include <optional>
#include <string>

#include "audio/layout.h"

struct AVIOContext;

namespace earful {

/// Feeds FFmpeg one of the files that a source holds: mostly the only one, but Ogg is chained, and
/// people join files with `cat`. FFmpeg never sees the path as a URL, so any name works, and it
/// never sees a header that understates the samples.
class ByteInput {
public:
    /// `source` must outlive this object. One that `is_raw` has no layout.
    ByteInput(ByteSource& source, std::uint64_t start, bool is_raw);
    ByteInput(const ByteInput&) = delete;
    ByteInput& operator=(const ByteInput&) = delete;
    ~ByteInput();

    AVIOContext* context() const { return context_; }
    const std::optional<SampleChunk>& samples() const { return samples_; }
    /// Where the next one starts. That may be known only once this one has been read.
    std::optional<std::uint64_t> next_file() const { return next_file_; }

    /// Exceptions cannot cross FFmpeg's C frames; this rethrows one that a read had to hold back.
    void rethrow_failure() const;

private:
    static constexpr std::uint64_t unknown = std::numeric_limits<std::uint64_t>::max();

    void find_end_of_samples();
    /// `bytes` stand at `position_`.
    void watch_for_next_link(std::string_view bytes);
    int read(std::uint8_t* bytes, int capacity);
    std::int64_t seek(std::int64_t offset, int whence);

    ByteSource& source_;
    std::optional<SampleChunk> samples_;
    std::optional<Opening> opening_;  ///< Its end moves on as far as no other has been seen.
    std::uint64_t start_;
    std::uint64_t position_;
    std::uint64_t end_ = unknown;
    bool is_end_in_doubt_ = false;  ///< A pipe shows what follows its samples only after them.
    std::string size_field_;        ///< What stands in for the header's, if anything.
    std::optional<std::uint64_t> next_file_;
    std::exception_ptr failure_;
    AVIOContext* context_ = nullptr;
};

}  // namespace earful
