#include "pipeline/live/listener.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace earful {
namespace {

/// The weights are read once a block, which is most of what silence costs.
constexpr DetectorOptions live_detector{.block_frames = 4, .levelled = true};

}  // namespace

Listener::Listener(const DetectorModel& model, const LeakDetector* leaks, const LivePolicy& policy,
                   std::size_t& serials)
    : model_(&model),
      detector_(model.open(live_detector)),
      leaks_(leaks),
      policy_(&policy),
      serials_(&serials),
      rules_(streaming_rules) {
    if (!model.trained_for_streaming()) rules_.threshold = offline_rules.threshold;
}

void Listener::hear(std::span<const float> samples) {
    history_.append(samples);
    detector_->push(samples, unjudged_);
}

void Listener::judge() {
    auto next = unjudged_.begin();
    for (; next != unjudged_.end() && (leaks_ == nullptr || frame_ < leaks_->frames()); ++next) {
        judge_frame(*next);
    }
    unjudged_.erase(unjudged_.begin(), next);
    const Samples lead = (rules_.shortest_speech + rules_.smoothing) * detector_hop;
    history_.release_before(
        std::max(history_.start(), judged_until() - lead - LivePolicy::pre_roll));
}

void Listener::flush() {
    detector_->finish(unjudged_);
    for (const float probability : std::exchange(unjudged_, {})) judge_frame(probability);
    // The next detector starts with the frame that this one could not complete.
    detector_ = model_->open(live_detector);
    detector_->push(history_.view({std::min(judged_until(), position()), position()}), unjudged_);
    active_run_ = 0;
    if (!in_speech()) return;
    Utterance& open = utterances_.back();
    open.hear(history_.view({judged_until(), position()}), open.pause() == 0);
    close(open);
}

void Listener::close(Utterance& utterance) {
    used_until_ = utterance.clip_end();
    utterance.close();
    lead_ = utterance.next_lead();
}

void Listener::skip_silence(std::int64_t frames) {
    frame_ += frames;
    history_.delay(frames * detector_hop);
}

Samples Listener::backlog() const {
    Samples total = 0;
    for (const Utterance& utterance : utterances_) total += utterance.undecoded().length();
    return total;
}

void Listener::judge_frame(float probability) {
    const Interval time{judged_until(), std::min(judged_until() + detector_hop, position())};
    const auto audio = history_.view(time);
    const bool muted = std::ranges::all_of(audio, [](float x) { return x == 0; });
    latest_.push_back(muted || (leaks_ != nullptr && leaks_->is_leak(frame_)) ? 0 : probability);
    if (std::ssize(latest_) > rules_.smoothing) latest_.pop_front();
    const bool active = std::accumulate(latest_.begin(), latest_.end(), 0.0F) >=
                        rules_.threshold * static_cast<float>(latest_.size());
    active_run_ = active ? active_run_ + 1 : 0;
    ++frame_;

    if (in_speech()) {
        Utterance& open = utterances_.back();
        open.hear(audio, active);
        last_speech_ = open.speech().end;
        if (open.pause() < policy_->closing_pause_after(open.clip_length())) return;
        close(open);
    } else if (active_run_ >= rules_.shortest_speech) {
        const Samples start =
            std::max(used_until_, time.end - (active_run_ + rules_.smoothing) * detector_hop);
        const Samples audio_start =
            std::max({used_until_, history_.start(), start - LivePolicy::pre_roll});
        if (start - used_until_ > LivePolicy::longest_pause_after_lead) lead_.clear();
        utterances_.emplace_back((*serials_)++, Interval{start, time.end}, audio_start,
                                 history_.view({audio_start, time.end}), std::exchange(lead_, {}),
                                 *policy_);
        last_speech_ = time.end;
    }
}

}  // namespace earful
