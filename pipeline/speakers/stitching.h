#pragma once

#include "pipeline/speakers/clustering.h"

namespace earful::speakers {

/// Time in which one of the people talks without a break.
struct Run {
    Interval time;
    std::size_t person = 0;
    std::size_t lane = 0;
};

/// From the windows of one lane, in order, to runs in order of their starts. Two may overlap.
/// Each window counts most in its middle.
std::vector<Run> stitch(std::span<const Observation> observations, std::span<const Cluster> people);

}  // namespace earful::speakers
