#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "audio/audio_origin.h"
#include "support/cancellation.h"

namespace earful {

/// A file, a pipe or memory, read by offset. A silent pipe can be cancelled. Every call
/// throws Error if reading fails.
class ByteSource {
public:
    /// The most of a pipe that callers should look ahead, since it is held in memory.
    static constexpr std::uint64_t furthest_peek = 64U << 20U;

    /// `cancellation` must outlive this object.
    ByteSource(const AudioOrigin& origin, const Cancellation& cancellation);

    const std::string& name() const { return name_; }
    bool seekable() const { return seekable_; }
    /// Only of one that is seekable.
    std::uint64_t size() const { return memory_ ? memory_->size() : file_->size(); }
    /// Whether a file ended before the size that it had when it was opened.
    bool has_shrunk() const { return has_shrunk_; }

    /// `count` bytes, or fewer at the end.
    std::string peek(std::uint64_t offset, std::size_t count);
    /// Up to `most` bytes, valid until the next call, and none only at the end. It waits for no
    /// more than one. A pipe can never go back before `offset` again.
    std::string_view take(std::uint64_t offset, std::size_t most);
    /// Copies a pipe that has only been peeked at to a private file, which makes it seekable.
    void spool();

private:
    std::string_view read_at(std::uint64_t offset, std::size_t most);
    /// Appends to `held_`. Returns false at the end.
    bool receive();

    std::optional<std::string_view> memory_;
    std::shared_ptr<const File> file_;  ///< Null if it is in memory.
    std::string name_;
    const Cancellation& cancellation_;
    bool seekable_;
    std::uint64_t first_size_;
    bool has_shrunk_ = false;
    std::string held_;
    std::uint64_t held_from_ = 0;  ///< In a pipe.
};

}  // namespace earful
