#include "audio/audio_reader.h"

#include <utility>

#include "audio/downmix.h"
#include "support/error.h"

namespace earful {

AudioReader::AudioReader(const std::string& path, Observer& observer,
                         const Cancellation& cancellation)
    : source_(path),
      decoder_(path, cancellation),
      observer_(observer),
      first_block_(decoder_.next()) {
    if (first_block_) return;
    if (path == "-" && decoder_.skipped_damage()) {
        fail("standard input gave no audio; MP4 and M4A often cannot be piped, so name the file");
    }
    fail("{} holds no audio that can be decoded; check that it plays", decoder_.name());
}

std::span<const float> AudioReader::read() {
    output_.clear();
    while (output_.empty() && !ended_) {
        if (const auto block = first_block_ ? std::exchange(first_block_, {}) : decoder_.next()) {
            convert(*block);
        } else {
            end();
        }
    }
    position_ += static_cast<Samples>(output_.size());
    return output_;
}

void AudioReader::convert(const AudioBlock& block) {
    if (!resampler_ || resampler_->source_rate() != block.rate) {
        if (resampler_) resampler_->finish(output_);
        try {
            resampler_.emplace(block.rate);
        } catch (const Error& error) {
            fail("{}: {}", decoder_.name(), error.what());
        }
    }
    downmix(block.interleaved, block.channels, mono_);
    resampler_->push(mono_, output_);
}

void AudioReader::end() {
    ended_ = true;
    if (resampler_) resampler_->finish(output_);
    if (decoder_.skipped_damage()) {
        observer_.warning(fmt::format(
            "{} is damaged; the parts that cannot be decoded are left out", decoder_.name()));
    }
}

}  // namespace earful
