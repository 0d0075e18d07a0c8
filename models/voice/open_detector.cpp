#include "models/voice/open_detector.h"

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

class OpenStream final : public SpeechDetector {
public:
    void push(std::span<const float> samples, std::vector<float>& probabilities) override {
        framer_.push(samples, [&](std::span<const float> frame) {
            level_ = std::lerp(level_, level_of(frame), 0.15F);
            probabilities.push_back(0.5F + 0.5F * sigmoid((level_ + 40.0F) / 20.0F));
        });
    }
    void finish(std::vector<float>& /*probabilities*/) override {}

private:
    Framer framer_{detector_frame, detector_hop};
    /// Smoothed over a few frames, so that the dips are pauses and not the closures of consonants.
    float level_ = 0;
};

class OpenModel final : public DetectorModel {
public:
    std::unique_ptr<SpeechDetector> open(const DetectorOptions& /*options*/) const override {
        return std::make_unique<OpenStream>();
    }
};

}  // namespace

std::unique_ptr<DetectorModel> make_open_detector() {
    return std::make_unique<OpenModel>();
}

}  // namespace earful
