#pragma once

#include <memory>
#include <string>

#include "models/kernels/context.h"
#include "models/voice/speakers/embedder.h"
#include "models/voice/speakers/segmenter.h"

namespace earful::speakers {

/// Immutable.
struct Networks {
    Compute& compute;
    Segmenter segmenter;
    Embedder embedder;
    std::string identity;  ///< Changes whenever their files do.
};

/// Downloads what is missing. `compute` must outlive the result. Throws Error.
std::unique_ptr<const Networks> load_networks(Compute& compute, const Context& context);

}  // namespace earful::speakers
