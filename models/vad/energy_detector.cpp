#include "models/vad/energy_detector.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "features/framer.h"

namespace earful {
namespace {

/// In dB below full scale, without any DC offset.
float level_of(std::span<const float> frame) {
    const auto count = static_cast<float>(frame.size());
    const float mean = std::reduce(frame.begin(), frame.end()) / count;
    float energy = 0;
    for (const float sample : frame) energy += (sample - mean) * (sample - mean);
    return 10 * std::log10(energy / count + 1e-10F);
}

float sigmoid(float x) {
    return 1 / (1 + std::exp(-x));
}

/// The floor drops to each quieter stretch within a few frames, and creeps up in between.
class AboveNoiseFloor {
public:
    float operator()(float level) {
        floor_ = level < floor_ ? std::lerp(floor_, level, fall_share) : floor_ + rise_db;
        floor_ = std::max(floor_, lowest_floor_db);
        return sigmoid((level - floor_ - margin_db) / softness_db);
    }

private:
    static constexpr float fall_share = 0.2F;
    static constexpr float rise_db = 0.03F;  // A frame.
    static constexpr float lowest_floor_db = -80.0F;
    static constexpr float margin_db = 9.0F;
    static constexpr float softness_db = 3.0F;

    float floor_ = -55.0F;  // A quiet room, so that speech at the very start counts.
};

/// Smoothed over a few frames, so that the dips are pauses and not the closures of consonants.
class AlwaysSpeech {
public:
    float operator()(float level) {
        smoothed_ = std::lerp(smoothed_, level, 0.15F);
        return 0.5F + 0.5F * sigmoid((smoothed_ + 40.0F) / 20.0F);
    }

private:
    float smoothed_ = 0;
};

template <class Judge>
class LevelStream final : public SpeechDetector {
public:
    void push(std::span<const float> samples, std::vector<float>& probabilities) override {
        framer_.push(samples, [&](std::span<const float> frame) {
            probabilities.push_back(judge_(level_of(frame)));
        });
    }
    void finish(std::vector<float>& /*probabilities*/) override {}

private:
    Framer framer_{detector_frame, detector_hop};
    Judge judge_;
};

template <class Judge>
class LevelModel final : public DetectorModel {
public:
    std::unique_ptr<SpeechDetector> open(const DetectorOptions& /*options*/) const override {
        return std::make_unique<LevelStream<Judge>>();
    }
};

}  // namespace

std::unique_ptr<DetectorModel> make_energy_detector() {
    return std::make_unique<LevelModel<AboveNoiseFloor>>();
}

std::unique_ptr<DetectorModel> make_open_detector() {
    return std::make_unique<LevelModel<AlwaysSpeech>>();
}

}  // namespace earful
