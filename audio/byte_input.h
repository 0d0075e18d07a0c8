#pragma once

#include <cstdint>
#include <exception>
#include <optional>
#include <string>

#include "support/cancellation.h"
#include "support/file.h"

struct AVIOContext;

namespace earful {

/// Feeds FFmpeg from a file, a pipe or standard input. FFmpeg never sees the path as a URL, so any
/// name works, and a silent pipe can be cancelled.
class ByteInput {
public:
    /// `path` is "-" for standard input. `cancellation` must outlive this object.
    ByteInput(const std::string& path, const Cancellation& cancellation);
    ByteInput(const ByteInput&) = delete;
    ByteInput& operator=(const ByteInput&) = delete;
    ~ByteInput();

    AVIOContext* context() const { return context_; }
    std::string name() const { return file_.path().string(); }
    const File& file() const { return file_; }
    /// Makes a seekable input seem to be only these of its bytes. Call before anything is read.
    void confine(std::uint64_t start, std::uint64_t size);
    bool seekable() const { return seekable_; }
    bool gave_bytes() const { return gave_bytes_; }

    /// Exceptions cannot cross FFmpeg's C frames; this rethrows one that a read had to hold back.
    void rethrow_failure() const;

private:
    int read(std::uint8_t* bytes, int capacity);
    std::int64_t seek(std::int64_t offset, int whence) const;

    File file_;
    const Cancellation& cancellation_;
    bool seekable_;
    bool gave_bytes_ = false;
    std::int64_t start_ = 0;
    std::optional<std::int64_t> end_;
    std::exception_ptr failure_;
    AVIOContext* context_ = nullptr;
};

}  // namespace earful
