#include "audio/byte_input.h"

extern "C" {
#include <libavformat/avio.h>
#include <libavutil/error.h>
#include <libavutil/mem.h>
}

#include <algorithm>
#include <cstring>

namespace earful {
namespace {

constexpr int buffer_bytes = 64 * 1024;

}  // namespace

ByteInput::ByteInput(ByteSource& source, std::uint64_t start, bool is_raw)
    : source_(source),
      samples_(is_raw ? std::nullopt : find_sample_chunk(source, start)),
      opening_(is_raw ? std::nullopt : opening_of(source, start)),
      start_(samples_ && samples_->big_endian ? samples_->start : start),
      position_(start_) {
    if (samples_ && source.seekable()) {
        find_end_of_samples();
    } else if (samples_) {
        end_ = samples_->end;
        is_end_in_doubt_ = true;
        size_field_ = samples_->size_field(unknown);
    } else if (source.seekable() && !is_raw) {
        next_file_ = file_joined_after(source, start);
        end_ = next_file_.value_or(unknown);
    }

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
                                  source.seekable() ? +on_seek : nullptr);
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

void ByteInput::find_end_of_samples() {
    is_end_in_doubt_ = false;
    const Sequel sequel = what_follows(source_, *samples_);
    next_file_ = sequel.next_file;
    if (sequel.is_more_samples) {
        end_ = unknown;
        if (source_.seekable()) size_field_ = samples_->size_field(source_.size());
    } else if (source_.seekable() && !samples_->big_endian && samples_->end > samples_->start) {
        end_ = next_file_.value_or(unknown);  // The chunks after the samples may describe them.
    } else {
        end_ = samples_->end;
    }
}

void ByteInput::watch_for_next_link(std::string_view bytes) {
    // FFmpeg also looks at the end of a file, and a link that it finds there need not be the next.
    auto& [opening, seen] = *opening_;
    if (next_file_ || seen < position_ || seen >= position_ + bytes.size()) return;
    for (std::size_t at = bytes.find(opening[0], seen - position_); at != std::string_view::npos;
         at = bytes.find(opening[0], at + 1)) {
        if (opening.starts_with(bytes.substr(at, opening.size())) &&
            source_.peek(position_ + at, opening.size()) == opening) {
            next_file_ = end_ = position_ + at;
            return;
        }
    }
    seen = position_ + bytes.size();
}

int ByteInput::read(std::uint8_t* bytes, int capacity) {
    if (is_end_in_doubt_ && position_ == end_) find_end_of_samples();
    if (position_ >= end_) return AVERROR_EOF;
    const std::string_view taken = source_.take(position_, static_cast<std::size_t>(capacity));
    if (taken.empty()) return AVERROR_EOF;
    std::memcpy(bytes, taken.data(), taken.size());
    if (opening_) watch_for_next_link({reinterpret_cast<const char*>(bytes), taken.size()});
    const std::uint64_t count = std::min<std::uint64_t>(taken.size(), end_ - position_);
    for (std::size_t i = 0; i < size_field_.size(); ++i) {
        if (const std::uint64_t at = samples_->size_at + i;
            at >= position_ && at < position_ + count)
            bytes[at - position_] = static_cast<std::uint8_t>(size_field_[i]);
    }
    position_ += count;
    return count > 0 ? static_cast<int>(count) : AVERROR_EOF;
}

std::int64_t ByteInput::seek(std::int64_t offset, int whence) {
    if ((whence & AVSEEK_SIZE) != 0)
        return static_cast<std::int64_t>(std::clamp(source_.size(), start_, end_) - start_);
    if ((whence & ~AVSEEK_FORCE) != SEEK_SET || offset < 0) return AVERROR(EINVAL);
    position_ = start_ + static_cast<std::uint64_t>(offset);
    return offset;
}

}  // namespace earful
