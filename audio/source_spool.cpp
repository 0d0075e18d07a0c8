#include "audio/source_spool.h"

#include <algorithm>

#include "support/error.h"

namespace earful {
namespace {

constexpr SourceFrame block_frames = 8192;
/// Less is not worth moving what is left for.
constexpr std::uint64_t least_released_bytes = 16U << 20U;

}  // namespace

SourceSpool::SourceSpool(const SoundFormat& format, const std::filesystem::path& folder)
    : format_(format), folder_(folder), file_(nameless_file(folder)) {}

SourceFrame SourceSpool::nearest_frame(Samples position) const {
    return (position * format_.rate + sample_rate / 2) / sample_rate;
}

SourceFrame SourceSpool::frame_at(Samples position) const {
    // A source's duration is rounded to the coarser clock, and must still mean its very end.
    const SourceFrame frame = nearest_frame(position);
    return frame + format_.rate / sample_rate + 1 >= end_ ? end_ : frame;
}

std::uint64_t SourceSpool::offset_of(SourceFrame frame) const {
    return static_cast<std::uint64_t>(frame - first_) * format_.channels * sizeof(double);
}

void SourceSpool::store(std::uint64_t offset, std::span<const double> samples) const try {
    file_.seek(offset);
    file_.write({reinterpret_cast<const char*>(samples.data()), samples.size_bytes()});
} catch (const Error&) {
    fail_to_write(folder_);  // The file has no name.
}

void SourceSpool::append(std::span<const double> interleaved) {
    store(offset_of(end_), interleaved);
    end_ += static_cast<SourceFrame>(interleaved.size() / format_.channels);
}

void SourceSpool::pad_to(Samples position) {
    end_ = std::max(end_, nearest_frame(position));
    file_.truncate(offset_of(end_));
}

void SourceSpool::read(SourceFrame first, SourceFrame last,
                       const std::function<void(SourceFrame, std::span<double>)>& sink) {
    for (; first < last; first += block_frames) {
        block_.resize(static_cast<std::size_t>(std::min(block_frames, last - first)) *
                      format_.channels);
        file_.read_at(offset_of(first), std::as_writable_bytes(std::span(block_)));
        sink(first, block_);
    }
}

void SourceSpool::release_before(SourceFrame frame) {
    frame = std::clamp(frame, first_, end_);
    const std::uint64_t released = offset_of(frame);
    if (released < std::max(least_released_bytes, offset_of(end_) - released)) return;
    read(frame, end_, [&](SourceFrame at, std::span<double> samples) {
        store(offset_of(at) - released, samples);
    });
    first_ = frame;
    file_.truncate(offset_of(end_));
}

}  // namespace earful
