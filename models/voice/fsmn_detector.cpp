#include "models/voice/fsmn_detector.h"

#include <cmath>

#include "features/cmvn.h"
#include "features/kaldi_fbank.h"
#include "features/leveller.h"
#include "models/voice/tapped_fsmn.h"

namespace earful {
namespace {

constexpr std::size_t bins = KaldiFbank::bins;
static_assert(KaldiFbank::hop == detector_hop && KaldiFbank::frame_length == detector_frame);

struct Parts {
    std::filesystem::path weights;
    std::optional<Cmvn> cmvn;
    TappedFsmn network;
    Compute* compute;
};

/// Each preview redoes half the lookahead's work, so they come no more often than they must.
constexpr std::size_t most_frames_between_previews = 10;

// The network sees blocks at fixed places in the stream, because OpenBLAS rounds differently for
// different numbers of rows.
class Stream final : public SpeechDetector {
public:
    Stream(const Parts& parts, const DetectorOptions& options)
        : parts_(parts),
          state_(parts.network.start({options.checks_voices, options.corrects_edges})),
          columns_(options.classes + (options.checks_voices ? 1 : 0)),
          block_frames_(options.block_frames),
          restart_frames_(options.restart_frames) {
        const std::size_t natural = parts.network.model().lookahead();
        if (const std::size_t lookahead = options.lookahead.value_or(natural);
            lookahead < natural) {
            block_frames_ = std::clamp<std::size_t>(lookahead / 4, 1, most_frames_between_previews);
            held_frames_ = lookahead + 1 - block_frames_;
        }
    }

    void push(std::span<const float> samples, std::vector<float>& probabilities) override {
        while (!samples.empty()) {
            const std::size_t frames =
                restart_frames_
                    ? std::min(block_frames_, *restart_frames_ - fed_ % *restart_frames_)
                    : block_frames_;
            const std::size_t wanted = (frames - 1) * KaldiFbank::hop + KaldiFbank::frame_length;
            const auto part = samples.first(std::min(samples.size(), wanted - samples_.size()));
            samples = samples.subspan(part.size());
            samples_.insert(samples_.end(), part.begin(), part.end());
            if (samples_.size() < wanted) return;
            const bool restarts = restart_frames_ && (fed_ + frames) % *restart_frames_ == 0;
            run(restarts, probabilities);
            if (restarts) state_ = parts_.network.start(state_.uses);
        }
    }

    void finish(std::vector<float>& probabilities) override { run(true, probabilities); }

private:
    ConstMatrixView take_features() {
        const std::size_t frames =
            samples_.size() < KaldiFbank::frame_length
                ? 0
                : 1 + (samples_.size() - KaldiFbank::frame_length) / KaldiFbank::hop;
        const MatrixView features = features_.shaped(frames, bins);
        parts_.compute->for_row_blocks(frames, [&](std::size_t first, std::size_t count) {
            thread_local KaldiFbank fbank;
            for (std::size_t t = first; t < first + count; ++t)
                fbank.analyse(
                    std::span(samples_).subspan(t * KaldiFbank::hop, KaldiFbank::frame_length),
                    features.row(t));
            if (parts_.cmvn) parts_.cmvn->apply(features.slice_rows(first, count).flat());
        });
        samples_.erase(samples_.begin(),
                       samples_.begin() + static_cast<std::ptrdiff_t>(frames * KaldiFbank::hop));
        fed_ += frames;
        return features;
    }

    void run(bool last, std::vector<float>& probabilities) {
        const ConstMatrixView output = parts_.network.advance(state_, take_features(), last);
        give(output, settled_ + output.rows(), probabilities);
        settled_ += output.rows();
        if (held_frames_ && fed_ > given_ + *held_frames_)
            give(parts_.network.preview(state_, preview_), fed_ - *held_frames_, probabilities);
    }

    /// `output` starts with the first frame that was not yet settled.
    void give(ConstMatrixView output, std::size_t until, std::vector<float>& probabilities) {
        for (; given_ < until; ++given_) {
            for (const float probability : output.row(given_ - settled_).first(columns_)) {
                if (std::isnan(probability)) fail_damaged(parts_.weights, "holds invalid weights");
                probabilities.push_back(probability);
            }
        }
    }

    const Parts& parts_;
    TappedFsmn::State state_;
    TappedFsmn::State preview_;
    std::size_t columns_;
    std::size_t block_frames_;
    std::optional<std::size_t> restart_frames_;
    std::optional<std::size_t> held_frames_;  ///< The newest, which a preview leaves for the next.
    std::vector<float> samples_;
    MatrixScratch features_;
    // Frames so far.
    std::size_t fed_ = 0;
    std::size_t settled_ = 0;
    std::size_t given_ = 0;
};

class LevelledStream final : public SpeechDetector {
public:
    LevelledStream(const Parts& parts, const DetectorOptions& options) : stream_(parts, options) {}

    void push(std::span<const float> samples, std::vector<float>& probabilities) override {
        leveller_.push(samples, levelled_);
        stream_.push(levelled_, probabilities);
    }

    void finish(std::vector<float>& probabilities) override {
        leveller_.finish(levelled_);
        stream_.push(levelled_, probabilities);
        stream_.finish(probabilities);
    }

private:
    Leveller leveller_;
    std::vector<float> levelled_;
    Stream stream_;
};

class Model final : public DetectorModel {
public:
    Model(const Checkpoint& weights, std::optional<Cmvn> cmvn, Compute& compute, Quantise quantise)
        : parts_{weights.location(), std::move(cmvn), TappedFsmn(weights, bins, compute, quantise),
                 &compute} {}

    bool trained_for_streaming() const override { return parts_.network.model().lookahead() == 0; }
    bool has_voice_check() const override { return parts_.network.has_voice_check(); }
    std::size_t classes() const override { return parts_.network.model().outputs(); }
    std::unique_ptr<SpeechDetector> open(const DetectorOptions& options) const override {
        assert(options.classes <= classes());
        if (options.levelled) return std::make_unique<LevelledStream>(parts_, options);
        return std::make_unique<Stream>(parts_, options);
    }

private:
    Parts parts_;
};

}  // namespace

std::unique_ptr<DetectorModel> load_fsmn_detector(const std::filesystem::path& weights,
                                                  const std::filesystem::path& cmvn,
                                                  Compute& compute, Quantise quantise) {
    Cmvn normaliser(cmvn, bins);
    return std::make_unique<Model>(Checkpoint({weights}), std::move(normaliser), compute, quantise);
}

std::unique_ptr<DetectorModel> make_fsmn_detector(const Checkpoint& weights, Compute& compute) {
    return std::make_unique<Model>(weights, std::nullopt, compute, Quantise::never);
}

}  // namespace earful
