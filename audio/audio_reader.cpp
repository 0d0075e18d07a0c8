#include "audio/audio_reader.h"

#include <algorithm>
#include <utility>

#include "support/error.h"
#include "support/text.h"

namespace earful {
namespace {

/// Damage that comes closer than this is one stretch.
constexpr Samples damage_spacing = milliseconds(1000);
constexpr Samples least_damage = milliseconds(10);

}  // namespace

AudioReader::AudioReader(const AudioOrigin& origin, Observer& observer,
                         const Cancellation& cancellation, const DecoderOptions& options,
                         Channels channels)
    : source_(origin.name),
      cancellation_(&cancellation),
      decoder_(origin, cancellation_, options),
      observer_(observer),
      waiting_(decoder_.next()),
      format_(waiting_ ? SoundFormat{waiting_->rate, waiting_->channels, waiting_->type}
                       : SoundFormat{}),
      lanes_(waiting_ && channels == Channels::split ? waiting_->channels : 1) {
    if (lanes() > most_lanes) {
        fail("{} has {} channels, and at most {} can be split; mix them instead", decoder_.name(),
             lanes(), most_lanes);
    }
    if (!waiting_)
        fail("{} holds no audio that can be decoded; check that it plays", decoder_.name());
}

std::span<const float> AudioReader::read() {
    do {
        read_block();
    } while (position_ <= part_.start && !lane(0).empty());
    if (position_ <= part_.start && part_.start > 0)
        fail("{} ends at {}, before the part that was asked for; give an earlier start",
             decoder_.name(), clock_text(to_seconds(position_)));
    const Samples early = part_.start - (position_ - std::ssize(lane(0)));
    if (early <= 0) return lane(0);
    for (Lane& lane : lanes_) lane.output.erase(lane.output.begin(), lane.output.begin() + early);
    if (companion_) beside_.erase(beside_.begin(), beside_.begin() + early);
    return lane(0);
}

void AudioReader::read_block() {
    cancellation_.throw_if_requested();
    if (companion_) beside_.erase(beside_.begin(), beside_.begin() + std::ssize(lane(0)));
    for (Lane& lane : lanes_) lane.output.clear();
    while (lane(0).empty() && !ended_ && position_ < part_.end) advance();
    if (companion_) read_companion();
    if (produced() > part_.end) {
        for (Lane& lane : lanes_)
            lane.output.resize(static_cast<std::size_t>(part_.end - position_));
    }
    if (kept_) silence_what_is_not_kept();
    position_ = produced();
}

// The shorter of the two goes on as silence.
void AudioReader::read_companion() {
    std::vector<float>& own = lanes_.front().output;
    while (beside_.size() < std::max<std::size_t>(1, own.size())) {
        const auto samples = companion_->read();
        if (samples.empty()) break;
        beside_.insert(beside_.end(), samples.begin(), samples.end());
    }
    if (own.empty()) own.resize(beside_.size());
    beside_.resize(std::max(beside_.size(), own.size()));
}

void AudioReader::silence_what_is_not_kept() {
    const Interval block{position_, produced()};
    auto next = std::ranges::upper_bound(*kept_, block.start, {}, &Interval::end);
    for (Samples done = block.start; done < block.end;) {
        const Interval kept =
            next == kept_->end() ? Interval{block.end, block.end} : overlap_of(*next++, block);
        for (Lane& lane : lanes_)
            std::fill_n(lane.output.begin() + (done - block.start), kept.start - done, 0.0F);
        done = kept.end;
    }
}

void AudioReader::advance() {
    if (!waiting_) waiting_ = decoder_.next();
    if (!waiting_) {
        end_run();
        ended_ = true;
        if (const auto missing = decoder_.missing()) note_damage(*missing);
    } else if (waiting_->silence_before > 0 || waiting_->follows_damage) {
        end_run();
        if (std::exchange(waiting_->follows_damage, false)) note_damage(waiting_->silence_before);
        const Samples count = std::min<Samples>(waiting_->silence_before, sample_rate);
        for (Lane& lane : lanes_)
            lane.output.resize(lane.output.size() + static_cast<std::size_t>(count));
        waiting_->silence_before -= count;
        if (spool_ != nullptr && count > 0) spool_->pad_to(produced());
    } else {
        if (spool_ != nullptr) copy(*waiting_);
        convert(*waiting_);
        waiting_.reset();
    }
}

void AudioReader::note_damage(Samples length) {
    const Interval time{produced(), produced() + std::max(length, least_damage)};
    if (damage_.empty()) {
        observer_.warning(fmt::format("{} is damaged at {:.1f} s; the rest is read if it can be",
                                      decoder_.name(), to_seconds(time.start)));
    } else if (time.start - damage_.back().end < damage_spacing) {
        damage_.back().end = std::max(damage_.back().end, time.end);
        return;
    }
    damage_.push_back(time);
}

void AudioReader::convert(const AudioBlock& block) {
    const Lane& first = lanes_.front();
    if (first.resampler && first.mixer &&
        (first.resampler->source_rate() != block.rate ||
         first.mixer->channels() != block.channels)) {
        end_run();
    }
    for (std::size_t index = 0; Lane & lane : lanes_) {
        if (!lane.resampler || !lane.mixer) {
            try {
                lane.resampler.emplace(block.rate);
            } catch (const Error& error) {
                fail("{}: {}", decoder_.name(), error.what());
            }
            lane.mixer.emplace(block.channels, block.rate,
                               lanes_.size() > 1 ? std::optional(index) : std::nullopt);
        }
        lane.mixer->push(block.interleaved, mono_);
        lane.resampler->push(mono_, lane.output);
        ++index;
    }
}

void AudioReader::copy(const AudioBlock& block) {
    if (block.rate != format_.rate || block.channels != format_.channels) {
        fail(
            "{} changes its rate or channels at {:.1f} s, so it cannot be cut exactly; convert it "
            "to one format first",
            decoder_.name(), to_seconds(produced()));
    }
    spool_->append(block.exact);
}

void AudioReader::end_run() {
    for (Lane& lane : lanes_) {
        if (!lane.resampler || !lane.mixer) continue;
        lane.mixer->finish(mono_);
        lane.resampler->push(mono_, lane.output);
        lane.resampler->finish(lane.output);
        lane.resampler.reset();
    }
}

}  // namespace earful
