#include "pipeline/gate/segmenter.h"

#include <algorithm>
#include <deque>
#include <numeric>
#include <optional>

#include "models/speech_detector.h"

namespace earful {
namespace {

using Frame = std::int64_t;

SpeechSegment from_frames(Frame start, Frame end, Frame tail) {
    return {{start * detector_hop, end * detector_hop}, std::min(tail, end - start) * detector_hop};
}

Frame through_seconds(Frame frame) {
    return static_cast<Frame>(static_cast<double>(frame) / 100 / 0.01);
}

/// The latest probabilities, by absolute frame number.
class History {
public:
    explicit History(const SegmentRules& rules) : rules_(rules) {}

    /// Returns whether the new frame is active.
    bool push(float probability) {
        values_.push_back(probability);
        ++frames_;
        const Frame needed = rules_.longest_speech + rules_.shortest_speech + 2 * rules_.smoothing;
        if (std::ssize(values_) > needed + 4) values_.pop_front();
        const Frame count = std::min(frames_, rules_.smoothing);
        const double sum = std::accumulate(values_.end() - count, values_.end(), 0.0);
        return sum / static_cast<double>(count) >= rules_.threshold;
    }

    Frame frames() const { return frames_; }
    Frame least_likely(Frame first, Frame last) const {
        const auto from = values_.end() - (frames_ - first);
        return first + (std::min_element(from, from + (last - first)) - from);
    }

private:
    SegmentRules rules_;
    std::deque<float> values_;
    Frame frames_ = 0;
};

class OfflineSegmenter final : public Segmenter {
public:
    explicit OfflineSegmenter(const SegmentRules& rules) : rules_(rules), history_(rules) {}

    void push(float probability, std::vector<SpeechSegment>& segments) override {
        const bool active = history_.push(probability);
        contrary_ = active != open_ ? contrary_ + 1 : 0;
        if (open_ && contrary_ > rules_.shortest_silence) {
            open_ = false;
            contrary_ = 0;
        } else if (!open_) {
            if (held_ && earliest_start() > held_->end) release(segments);
            if (contrary_ > rules_.shortest_speech) open();
        }
        if (open_) extend(segments);
    }

    void finish(Samples duration, std::vector<SpeechSegment>& segments) override {
        if (!held_) return;
        if (open_) cut_to_length(held_->end, segments);
        release(segments);
        if (open_) segments.back().time.end = duration;
    }

    Samples settled() const override {
        return (held_ ? held_->start : earliest_start()) * detector_hop;
    }

private:
    struct Held {
        Frame start;
        Frame end;
        Frame tail;
        Frame counted_from;  ///< Where its length is measured from.
    };

    /// Where a segment would start if the present run of active frames opened one.
    Frame earliest_start() const {
        return std::max<Frame>(0, history_.frames() - contrary_ - rules_.smoothing);
    }

    void open() {
        if (!held_) held_ = {earliest_start(), 0, 0, as_measured(earliest_start())};
        open_ = true;
        contrary_ = 0;
    }

    void extend(std::vector<SpeechSegment>& segments) {
        held_->end = history_.frames();
        held_->tail = contrary_;
        cut_to_length(as_measured(held_->end), segments);
    }

    Frame as_measured(Frame frame) const {
        return rules_.truncates_times ? through_seconds(frame) : frame;
    }

    void cut_to_length(Frame end, std::vector<SpeechSegment>& segments) {
        while (end - held_->counted_from > rules_.longest_speech) {
            const Frame cut = history_.least_likely(held_->counted_from + rules_.longest_speech / 2,
                                                    held_->counted_from + rules_.longest_speech);
            segments.push_back(from_frames(held_->start, cut, 0));
            held_->start = held_->counted_from = cut + 1;
        }
    }

    void release(std::vector<SpeechSegment>& segments) {
        segments.push_back(from_frames(held_->start, held_->end, held_->tail));
        held_.reset();
    }

    SegmentRules rules_;
    History history_;
    bool open_ = false;
    Frame contrary_ = 0;        ///< Consecutive frames that disagree with `open_`.
    std::optional<Held> held_;  ///< Open, or closed so lately that the next may still touch it.
};

class StreamingSegmenter final : public Segmenter {
public:
    explicit StreamingSegmenter(const SegmentRules& rules) : rules_(rules), history_(rules) {}

    void push(float probability, std::vector<SpeechSegment>& segments) override {
        const bool active = history_.push(probability);
        if (!start_) {
            run_ = active ? run_ + 1 : 0;
            if (run_ >= rules_.shortest_speech) start_ = earliest_start();
            return;
        }
        ++run_;
        quiet_ = active ? 0 : quiet_ + 1;
        if (quiet_ >= rules_.shortest_silence) {
            close(segments);
        } else if (active && run_ >= rules_.longest_speech) {
            close(segments);
            start_ = history_.frames();
        }
    }

    void finish(Samples /*duration*/, std::vector<SpeechSegment>& segments) override {
        if (start_) close(segments);
    }

    Samples settled() const override { return start_.value_or(earliest_start()) * detector_hop; }

private:
    Frame earliest_start() const {
        return std::max(first_free_, history_.frames() - run_ - rules_.smoothing);
    }

    void close(std::vector<SpeechSegment>& segments) {
        const Frame now = history_.frames() - 1;
        if (now > *start_) segments.push_back(from_frames(*start_, now, quiet_));
        start_.reset();
        first_free_ = now + 1;
        run_ = quiet_ = 0;
    }

    SegmentRules rules_;
    History history_;
    std::optional<Frame> start_;
    Frame first_free_ = 0;
    Frame run_ = 0;    ///< Consecutive active frames; once open, all frames.
    Frame quiet_ = 0;  ///< Consecutive inactive frames while open.
};

}  // namespace

std::unique_ptr<Segmenter> make_offline_segmenter(const SegmentRules& rules) {
    return std::make_unique<OfflineSegmenter>(rules);
}

std::unique_ptr<Segmenter> make_streaming_segmenter(const SegmentRules& rules) {
    return std::make_unique<StreamingSegmenter>(rules);
}

}  // namespace earful
