#include "server/service/spool.h"

#include "server/wire/refusal.h"
#include "support/user_folders.h"

namespace earful::server {
namespace {

[[noreturn]] void refuse_to_store() {
    refuse(507, "the server cannot store the audio; have its owner check the room in TMPDIR");
}

std::shared_ptr<const File> spool_file() try {
    return std::make_shared<File>(nameless_file(scratch_folder()));
} catch (const Error&) {
    refuse_to_store();
}

}  // namespace

Spool::Spool(std::uint64_t limit) : file_(spool_file()), limit_(limit) {}

void Spool::add(std::string_view bytes) {
    if (bytes.size() > limit_ - size_)
        refuse(413, "the audio is over the server's limit of {} MB; send it in parts",
               limit_ >> 20U);
    size_ += bytes.size();
    try {
        file_->write(bytes);
    } catch (const Error&) {
        refuse_to_store();
    }
}

std::unique_ptr<AudioReader> Spool::open(const Cancellation& cancellation) const {
    auto reader = std::make_unique<AudioReader>(origin(), Observer::nobody(), cancellation,
                                                DecoderOptions{.raw = raw});
    if (part) reader->limit_to(*part);
    return reader;
}

}  // namespace earful::server
