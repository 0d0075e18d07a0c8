#pragma once

#include <string>
#include <vector>

#include "pipeline/transcript/transcript.h"

// Divides a transcript into stretches that a model can learn from.
namespace earful {

struct ExampleLimits {
    Samples shortest = milliseconds(1000);
    Samples longest = milliseconds(15'000);
};

struct Example {
    Interval time;  ///< With a little of the pause on either side.
    std::string text;
    std::string speaker;
    std::string language;
    float confidence = 0;  ///< The probability of its least likely word.
};

struct Examples {
    std::vector<Example> kept;  ///< In order.
    Samples left_out = 0;       ///< Speech that fits in none.
};

/// Each is one speaker's, and is a sentence where the limits allow. None touches a gap, another
/// speaker's words or a redaction, since its text would then not be what is heard.
Examples examples_in(const Transcript& transcript, const ExampleLimits& limits);

}  // namespace earful
