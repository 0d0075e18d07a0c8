#include "audio/audio_reader.h"

#include <algorithm>

#include "audio/downmix.h"
#include "support/error.h"

namespace earful {

AudioReader::AudioReader(const std::string& path, Observer& observer,
                         const Cancellation& cancellation, const DecoderOptions& options)
    : source_(path),
      decoder_(path, cancellation, options),
      observer_(observer),
      cancellation_(cancellation),
      waiting_(decoder_.next()),
      source_rate_(waiting_ ? waiting_->rate : 0) {
    if (waiting_) return;
    if (!decoder_.seekable() && decoder_.skipped_damage()) {
        fail("{} gave no audio; MP4 and M4A often cannot be piped, so name the file",
             decoder_.name());
    }
    fail("{} holds no audio that can be decoded; check that it plays", decoder_.name());
}

std::span<const float> AudioReader::read() {
    cancellation_.throw_if_requested();
    output_.clear();
    while (output_.empty() && !ended_) advance();
    position_ += std::ssize(output_);
    return output_;
}

void AudioReader::advance() {
    if (!waiting_) waiting_ = decoder_.next();
    if (decoder_.skipped_damage() && !warned_of_damage_) {
        warned_of_damage_ = true;
        observer_.warning(
            fmt::format("{} has data near {:.1f} s that cannot be decoded; if audio was lost "
                        "there, later times may be early",
                        decoder_.name(), to_seconds(position_)));
    }
    if (!waiting_) {
        end_run();
        ended_ = true;
    } else if (waiting_->silence_before > 0) {
        end_run();
        const Samples count = std::min<Samples>(waiting_->silence_before, sample_rate);
        output_.resize(output_.size() + static_cast<std::size_t>(count));
        waiting_->silence_before -= count;
    } else {
        convert(*waiting_);
        waiting_.reset();
    }
}

void AudioReader::convert(const AudioBlock& block) {
    if (!resampler_ || resampler_->source_rate() != block.rate) {
        end_run();
        try {
            resampler_.emplace(block.rate);
        } catch (const Error& error) {
            fail("{}: {}", decoder_.name(), error.what());
        }
    }
    downmix(block.interleaved, block.channels, mono_);
    resampler_->push(mono_, output_);
}

void AudioReader::end_run() {
    if (resampler_) resampler_->finish(output_);
    resampler_.reset();
}

}  // namespace earful
