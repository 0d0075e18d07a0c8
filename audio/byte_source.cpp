#include "audio/byte_source.h"

#include <algorithm>
#include <array>

#include "support/error.h"
#include "support/platform/terminal.h"
#include "support/user_folders.h"

namespace earful {
namespace {

File open_input(const std::string& path) {
    if (path == "-") {
        if (has_keyboard_as_input()) fail("standard input is a terminal; pipe audio into it");
        return File::standard_input();
    }
    if (is_folder(path)) {
        fail("{} is a folder; name the audio files in it", path);
    }
    return File(path, File::Mode::read_without_waiting);
}

}  // namespace

ByteSource::ByteSource(const AudioOrigin& origin, const Cancellation& cancellation)
    : memory_(origin.bytes),
      file_(memory_ || origin.file ? origin.file : std::make_shared<File>(open_input(origin.name))),
      name_(origin.name == "-" ? file_->path().string() : origin.name),
      cancellation_(cancellation),
      seekable_(memory_ || origin.file || file_->is_seekable_from_start()),
      first_size_(seekable_ ? size() : 0) {}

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
    File copy = nameless_file(scratch_folder());
    do {
        copy.write(held_);
        held_.clear();
    } while (receive());
    file_ = std::make_shared<File>(std::move(copy));
    seekable_ = true;
}

std::string_view ByteSource::read_at(std::uint64_t offset, std::size_t most) {
    cancellation_.throw_if_requested();
    if (memory_) return memory_->substr(std::min<std::uint64_t>(offset, memory_->size()), most);
    held_.resize(std::max(held_.size(), most));
    const std::size_t got = file_->read_some_at(offset, std::span(held_).first(most));
    if (got == 0 && most > 0 && offset < first_size_) has_shrunk_ = true;
    return {held_.data(), got};
}

bool ByteSource::receive() {
    std::array<char, 65536> block;
    for (;;) {
        cancellation_.throw_if_requested();
        if (const auto got = file_->read_some(block)) {
            held_.append(block.data(), *got);
            return *got > 0;
        }
    }
}

}  // namespace earful
