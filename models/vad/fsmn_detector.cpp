#include "models/vad/fsmn_detector.h"

#include <cmath>

#include "features/cmvn.h"
#include "features/kaldi_fbank.h"
#include "features/leveller.h"
#include "models/vad/fsmn.h"

namespace earful {
namespace {

constexpr std::size_t bins = KaldiFbank::bins;
static_assert(KaldiFbank::hop == detector_hop && KaldiFbank::frame_length == detector_frame);

struct Parts {
    std::filesystem::path weights;
    Cmvn cmvn;
    Fsmn network;
};

// The network sees blocks at fixed places in the stream, because OpenBLAS rounds differently for
// different numbers of rows.
class Stream final : public SpeechDetector {
public:
    Stream(const Parts& parts, std::size_t block_frames)
        : parts_(parts), state_(parts.network.start()), block_frames_(block_frames) {}

    void push(std::span<const float> samples, std::vector<float>& probabilities) override {
        while (!samples.empty()) {
            const auto part = samples.first(std::min(samples.size(), KaldiFbank::hop));
            samples = samples.subspan(part.size());
            fbank_.push(part, features_);
            if (features_.size() == block_frames_ * bins) run(false, probabilities);
        }
    }

    void finish(std::vector<float>& probabilities) override { run(true, probabilities); }

private:
    void run(bool last, std::vector<float>& probabilities) {
        parts_.cmvn.apply(features_);
        const ConstMatrixView output = parts_.network.advance(state_, {features_, bins}, last);
        for (std::size_t t = 0; t < output.rows(); ++t) {
            if (std::isnan(output.row(t)[0])) fail_damaged(parts_.weights, "holds invalid weights");
            probabilities.push_back(output.row(t)[0]);
        }
        features_.clear();
    }

    const Parts& parts_;
    KaldiFbank fbank_;
    Fsmn::State state_;
    std::size_t block_frames_;
    std::vector<float> features_;
};

class LevelledStream final : public SpeechDetector {
public:
    LevelledStream(const Parts& parts, std::size_t block_frames) : stream_(parts, block_frames) {}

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
    Model(const std::filesystem::path& weights, const std::filesystem::path& cmvn, Compute& compute)
        : parts_{weights, Cmvn(cmvn, bins), Fsmn(Checkpoint({weights}), bins, compute)} {}

    bool trained_for_streaming() const override { return parts_.network.lookahead() == 0; }
    std::unique_ptr<SpeechDetector> open(std::size_t block_frames) const override {
        return std::make_unique<Stream>(parts_, block_frames);
    }
    std::unique_ptr<SpeechDetector> open_levelled(std::size_t block_frames) const override {
        return std::make_unique<LevelledStream>(parts_, block_frames);
    }

private:
    Parts parts_;
};

}  // namespace

std::unique_ptr<DetectorModel> load_fsmn_detector(const std::filesystem::path& weights,
                                                  const std::filesystem::path& cmvn,
                                                  Compute& compute) {
    return std::make_unique<Model>(weights, cmvn, compute);
}

}  // namespace earful
