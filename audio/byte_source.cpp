#include "audio/byte_source.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "support/error.h"
#include "support/text.h"

namespace earful {
namespace {

constexpr int cancellation_poll_ms = 100;

File open_input(const std::string& path) {
    if (path == "-") {
        if (::isatty(STDIN_FILENO) != 0) fail("standard input is a terminal; pipe audio into it");
        return File::standard_input();
    }
    std::error_code ignored;
    if (std::filesystem::is_directory(path, ignored)) {
        fail("{} is a folder; name the audio files in it", path);
    }
    return {path, O_RDONLY | O_NONBLOCK};  // Else a named pipe blocks here, beyond cancelling.
}

void fail_unless_passing(const std::string& name) {
    if (errno != EINTR && errno != EAGAIN)
        fail("cannot read {}: {}; check the file and its disk", name, describe_errno(errno));
}

}  // namespace

ByteSource::ByteSource(const std::string& path, const Cancellation& cancellation)
    : file_(open_input(path)),
      name_(file_->path()),
      cancellation_(cancellation),
      seekable_(file_->is_regular() && ::lseek(file_->descriptor(), 0, SEEK_CUR) == 0),
      first_size_(seekable_ ? file_->size() : 0) {}

std::string ByteSource::peek(std::uint64_t offset, std::size_t count) {
    if (seekable_) return std::string(read_at(offset, count));
    while (held_from_ + held_.size() < offset + count && receive()) {
    }
    return held_.substr(std::min<std::uint64_t>(offset - held_from_, held_.size()), count);
}

std::string_view ByteSource::take(std::uint64_t offset, std::size_t most) {
    if (seekable_) return read_at(offset, most);
    while (offset >= held_from_ + held_.size()) {
        held_from_ += held_.size();
        held_.clear();
        if (!receive()) return {};
    }
    return std::string_view(held_).substr(offset - held_from_, most);
}

void ByteSource::spool() {
    File copy = nameless_file(environment("TMPDIR").value_or("/var/tmp"));
    do {
        copy.write(held_);
        held_.clear();
    } while (receive());
    file_.emplace(std::move(copy));
    seekable_ = true;
}

std::string_view ByteSource::read_at(std::uint64_t offset, std::size_t most) {
    held_.resize(std::max(held_.size(), most));
    for (;;) {
        cancellation_.throw_if_requested();
        const auto got =
            ::pread(file_->descriptor(), held_.data(), most, static_cast<off_t>(offset));
        if (got == 0 && most > 0 && offset < first_size_) has_shrunk_ = true;
        if (got >= 0) return {held_.data(), static_cast<std::size_t>(got)};
        fail_unless_passing(name_);
    }
}

bool ByteSource::receive() {
    std::array<char, 65536> block;
    for (;;) {
        cancellation_.throw_if_requested();
        pollfd request{file_->descriptor(), POLLIN, 0};
        if (::poll(&request, 1, cancellation_poll_ms) <= 0) continue;
        const auto got = ::read(file_->descriptor(), block.data(), block.size());
        if (got >= 0) {
            held_.append(block.data(), static_cast<std::size_t>(got));
            return got > 0;
        }
        fail_unless_passing(name_);
    }
}

}  // namespace earful
