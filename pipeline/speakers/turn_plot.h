#pragma once

#include "pipeline/segments/envelope.h"
#include "pipeline/speakers/turn_formats.h"

namespace earful {

/// Draws the waveform as SVG, and under it a lane of turns for each speaker.
class TurnPlot {
public:
    void take(std::span<const float> samples);
    std::string to_svg(const Diarisation& found) const;

private:
    Envelope waveform_{4};
};

}  // namespace earful
