#include "pipeline/segments/limits.h"

#include <algorithm>
#include <deque>
#include <limits>
#include <numeric>

#include "models/speech_detector.h"
#include "support/error.h"

namespace earful {
namespace {

using Frame = std::int64_t;

/// A cut is judged by this many frames on either side, so that a pause beats a consonant.
constexpr Frame cut_reach = 5;
/// Where it can, a cut leaves at least this much speech after it.
constexpr Frame preferred_remainder = 100;
/// The voice check is averaged over this many frames of speech, or all of a shorter run.
constexpr std::size_t checked_frames = 200;
/// What is not yet surely a voice is forgotten after this long.
constexpr Frame longest_lead_in = 500;

/// The check doubts many a lone "okay", so it spares a short run this soon after a sure voice.
constexpr Frame reply_time = 1500;
constexpr std::size_t longest_reply = 100;

double seconds(Frame frames) {
    return to_seconds(frames * detector_hop);
}

class LimitedSegmenter final : public Segmenter {
public:
    explicit LimitedSegmenter(const SegmentLimits& limits)
        : limits_(limits),
          longest_(limits.longest.value_or(std::numeric_limits<Frame>::max() / 1024)) {}

    void push(float probability, std::vector<SpeechSegment>& segments) override {
        push_checked(probability, 1, segments);
    }

    void push_checked(float probability, float certainty,
                      std::vector<SpeechSegment>& segments) override {
        history_.push_back(probability);
        ++frames_;
        if (probability >= limits_.threshold) {
            extend_run(certainty, segments);
        } else if (run_ && frames_ - run_->end >= limits_.shortest_silence) {
            close_run(segments);
        }
        if (closed_ &&
            next_speech() >= closed_->speech_end + limits_.pad_after + limits_.pad_before)
            release((closed_->speech_end + limits_.pad_after) * detector_hop, segments);

        const bool needs_history = limits_.longest || !run_ || !run_->start;
        const Frame needed = needs_history ? frames_ - next_start() : 0;
        while (std::ssize(history_) > needed) history_.pop_front();
    }

    void finish(Samples duration, std::vector<SpeechSegment>& segments) override {
        if (run_) close_run(segments);
        if (!closed_) return;
        const Samples padded = (closed_->speech_end + limits_.pad_after) * detector_hop;
        // The last frame stands for the few samples after it too.
        release(padded >= frames_ * detector_hop ? duration : padded, segments);
    }

    Samples settled() const override {
        return (closed_ ? closed_->start : next_start()) * detector_hop;
    }

    std::size_t doubted() const override { return doubted_; }

private:
    /// Speech frames with no long enough silence between them.
    struct Run {
        Frame first;
        Frame end;
        std::deque<float> certainties{};  ///< Of its latest speech frames.
        std::optional<Frame> start{};     ///< Of its present segment, once it is sure to give one.
        bool is_sure = false;             ///< Whether it passed the voice check.
    };
    /// A segment whose padding depends on what follows.
    struct Closed {
        Frame start;
        Frame speech_end;
    };

    bool is_speech(Frame frame) const { return *at(frame) >= limits_.threshold; }
    std::deque<float>::const_iterator at(Frame frame) const {
        return history_.end() - (frames_ - frame);
    }
    Frame next_speech() const { return run_ ? run_->first : frames_; }
    Frame next_start() const {
        return run_ && run_->start ? *run_->start
                                   : std::max(free_from_, next_speech() - limits_.pad_before);
    }

    /// How much of a pause goes to the segment before it.
    Frame share_of(Frame pause) const {
        const Frame both = limits_.pad_after + limits_.pad_before;
        return pause >= both ? limits_.pad_after : pause * limits_.pad_after / both;
    }

    void extend_run(float certainty, std::vector<SpeechSegment>& segments) {
        Run& run = run_ ? *run_ : run_.emplace(Run{frames_ - 1, frames_});
        run.end = frames_;
        if (!run.start) {
            run.certainties.push_back(certainty);
            if (run.certainties.size() > checked_frames) run.certainties.pop_front();
            if (limits_.least_certainty == 0 || run.certainties.size() == checked_frames ||
                run.end - run.first > longest_lead_in)
                judge(run, segments);
        }
        if (run.start)
            return cut_to_length(run, *run.start, longest_ + least_remainder(), segments);
        const Frame oldest = run.end - std::max(longest_lead_in, limits_.shortest_speech);
        while (run.first < oldest || !is_speech(run.first)) ++run.first;
    }

    /// Starts the run's first segment, if it is long enough and a voice.
    void judge(Run& run, std::vector<SpeechSegment>& segments) {
        const float total = std::reduce(run.certainties.begin(), run.certainties.end());
        run.is_sure = total >= limits_.least_certainty * static_cast<float>(run.certainties.size());
        const bool may_be_reply =
            run.certainties.size() < longest_reply && run.first < replies_until_;
        if (run.end - run.first < limits_.shortest_speech || !(run.is_sure || may_be_reply)) return;
        if (closed_)
            release(
                (closed_->speech_end + share_of(run.first - closed_->speech_end)) * detector_hop,
                segments);
        run.start = next_start();
    }

    void close_run(std::vector<SpeechSegment>& segments) {
        if (!run_->start) judge(*run_, segments);
        if (run_->start) {
            cut_to_length(*run_, *run_->start, longest_, segments);
            closed_ = {*run_->start, run_->end};
            free_from_ = run_->end;
            if (run_->is_sure) replies_until_ = run_->end + reply_time;
        } else if (run_->end - run_->first >= limits_.shortest_speech) {
            ++doubted_;
        }
        run_.reset();
    }

    /// Padding gives way to the longest length.
    void release(Samples end, std::vector<SpeechSegment>& segments) {
        if (!closed_) return;
        end = std::min(end, (closed_->start + longest_) * detector_hop);
        segments.push_back(
            {{closed_->start * detector_hop, end}, end - closed_->speech_end * detector_hop});
        free_from_ = end / detector_hop;
        closed_.reset();
    }

    Frame least_remainder() const {
        return std::max(limits_.shortest_speech, std::min(longest_ / 8, preferred_remainder));
    }

    /// Takes segments off the run, whose present one begins at `start`, until `most` frames are
    /// left.
    void cut_to_length(const Run& run, Frame& start, Frame most,
                       std::vector<SpeechSegment>& segments) {
        while (run.end - start > most) {
            const Frame earliest = start + limits_.pad_before + limits_.shortest_speech;
            const Frame latest = std::min(start + longest_, run.end - limits_.shortest_speech);
            const Frame first = std::clamp(start + longest_ / 4, earliest, latest);
            const Frame weakest =
                weakest_point(first, std::clamp(run.end - least_remainder(), first, latest), start);

            // In a pause, each side keeps only its padding.
            Frame pause_start = weakest;
            Frame pause_end = weakest;
            while (pause_start > start && !is_speech(pause_start - 1)) --pause_start;
            while (!is_speech(pause_end)) ++pause_end;
            const Frame end =
                std::clamp(pause_start + share_of(pause_end - pause_start), earliest, latest);
            segments.push_back({{start * detector_hop, end * detector_hop}});
            start =
                std::clamp(pause_end - limits_.pad_before, end, run.end - limits_.shortest_speech);
        }
    }

    /// The latest of the boundaries from `first` to `last` with the least probability around it.
    Frame weakest_point(Frame first, Frame last, Frame oldest) const {
        Frame weakest = last;
        double least = std::numeric_limits<double>::infinity();
        for (Frame point = last; point >= first; --point) {
            const Frame from = std::max(oldest, point - cut_reach);
            const Frame to = std::min(frames_, point + cut_reach);
            // The two nearest frames weigh double, so that a narrow dip is cut at its middle.
            const double sum =
                std::accumulate(at(from), at(to), double{*at(point - 1)} + *at(point));
            const double mean = sum / static_cast<double>(to - from + 2);
            if (mean >= least) continue;
            least = mean;
            weakest = point;
        }
        return weakest;
    }

    SegmentLimits limits_;
    Frame longest_;
    std::deque<float> history_;  ///< The latest probabilities.
    Frame frames_ = 0;
    Frame free_from_ = 0;  ///< Earlier frames belong to earlier segments.
    Frame replies_until_ = 0;
    std::size_t doubted_ = 0;
    std::optional<Run> run_;
    std::optional<Closed> closed_;
};

}  // namespace

void check(const SegmentLimits& limits) {
    if (!limits.longest) return;
    const Frame lead = limits.pad_before + limits.shortest_speech;
    if (*limits.longest < lead + limits.pad_after) {
        fail<UsageError>(
            {Remedy::set(Option::longest_segment,
                         fmt::format("{} or more", seconds(lead + limits.pad_after))),
             Remedy::set(Option::shortest_speech, "less"), Remedy::set(Option::pad_after, "less")},
            "a segment of {} s cannot hold the shortest speech, {} s, with {} s "
            "before it and {} s after",
            seconds(*limits.longest), seconds(limits.shortest_speech), seconds(limits.pad_before),
            seconds(limits.pad_after));
    }
    if (*limits.longest < lead + limits.shortest_speech) {
        fail<UsageError>(
            {Remedy::set(Option::longest_segment,
                         fmt::format("{} or more", seconds(lead + limits.shortest_speech))),
             Remedy::set(Option::shortest_speech, "less")},
            "speech a little over {} s cannot be cut into two parts of {} s",
            seconds(*limits.longest), seconds(limits.shortest_speech));
    }
}

std::unique_ptr<Segmenter> make_segmenter(const SegmentLimits& limits) {
    return std::make_unique<LimitedSegmenter>(limits);
}

}  // namespace earful
