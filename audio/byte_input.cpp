#include "audio/byte_input.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

extern "C" {
#include <libavformat/avio.h>
#include <libavutil/error.h>
#include <libavutil/mem.h>
}

#include <algorithm>

#include "support/error.h"

namespace earful {
namespace {

constexpr int buffer_bytes = 64 * 1024;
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

}  // namespace

ByteInput::ByteInput(const std::string& path, const Cancellation& cancellation)
    : file_(open_input(path)),
      cancellation_(cancellation),
      seekable_(file_.is_regular() && ::lseek(file_.descriptor(), 0, SEEK_CUR) == 0) {
    const auto on_read = [](void* self, std::uint8_t* bytes, int capacity) {
        auto& input = *static_cast<ByteInput*>(self);
        try {
            return input.read(bytes, capacity);
        } catch (...) {
            input.failure_ = std::current_exception();
            return AVERROR_EXIT;
        }
    };
    const auto on_seek = [](void* self, std::int64_t offset, int whence) {
        return static_cast<ByteInput*>(self)->seek(offset, whence);
    };
    auto* buffer = static_cast<unsigned char*>(av_malloc(buffer_bytes));
    if (buffer == nullptr) throw std::bad_alloc();
    context_ = avio_alloc_context(buffer, buffer_bytes, 0, this, on_read, nullptr,
                                  seekable_ ? +on_seek : nullptr);
    if (context_ == nullptr) {
        av_free(buffer);
        throw std::bad_alloc();
    }
}

ByteInput::~ByteInput() {
    av_freep(static_cast<void*>(&context_->buffer));
    avio_context_free(&context_);
}

void ByteInput::rethrow_failure() const {
    if (failure_) std::rethrow_exception(failure_);
}

void ByteInput::confine(std::uint64_t start, std::uint64_t size) {
    start_ = static_cast<std::int64_t>(start);
    end_ = static_cast<std::int64_t>(std::max(start, std::min(start + size, file_.size())));
    ::lseek(file_.descriptor(), start_, SEEK_SET);
    gave_bytes_ = true;
}

int ByteInput::read(std::uint8_t* bytes, int capacity) {
    if (end_) {
        const std::int64_t left = *end_ - ::lseek(file_.descriptor(), 0, SEEK_CUR);
        capacity = static_cast<int>(std::clamp<std::int64_t>(left, 0, capacity));
    }
    for (;;) {
        cancellation_.throw_if_requested();
        pollfd request{file_.descriptor(), POLLIN, 0};
        if (!seekable_ && ::poll(&request, 1, cancellation_poll_ms) <= 0) continue;
        const auto got = ::read(file_.descriptor(), bytes, static_cast<std::size_t>(capacity));
        if (got == 0) return AVERROR_EOF;
        if (got > 0) {
            gave_bytes_ = true;
            return static_cast<int>(got);
        }
        if (errno != EINTR && errno != EAGAIN) {
            fail("cannot read {}: {}; check the file and its disk", name(), describe_errno(errno));
        }
    }
}

std::int64_t ByteInput::seek(std::int64_t offset, int whence) const {
    const int descriptor = file_.descriptor();
    if ((whence & AVSEEK_SIZE) != 0) {
        const auto position = ::lseek(descriptor, 0, SEEK_CUR);
        const auto size = ::lseek(descriptor, 0, SEEK_END);
        ::lseek(descriptor, position, SEEK_SET);
        return end_.value_or(size) - start_;
    }
    whence &= ~AVSEEK_FORCE;
    const auto position = ::lseek(descriptor, offset + (whence == SEEK_SET ? start_ : 0), whence);
    return position < 0 ? AVERROR(errno) : position - start_;
}

}  // namespace earful
