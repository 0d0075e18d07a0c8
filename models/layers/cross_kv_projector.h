#pragma once

#include <vector>

#include "models/layers/key_value_cache.h"
#include "models/layers/linear.h"

namespace earful {

/// Turns encoder states into the keys and values that every decoder layer's cross-attention reads.
/// They depend on the audio alone, so this runs once per window. Keys are left unscaled. Immutable.
class CrossKvProjector {
public:
    /// Each of `layers` gives one decoder layer's keys and then its values.
    CrossKvProjector(const std::vector<LinearSource>& layers, AttentionShape shape,
                     Compute& compute);

    KeyValueCache make_cache(std::size_t frames) const {
        return {layers_.size(), shape_, frames, CacheUse::source, *compute_};
    }
    KeyValueCache project(ConstMatrixView states) const;
    /// As long as `rest`, from which the frames after `states` are copied.
    KeyValueCache project(ConstMatrixView states, const KeyValueCache& rest) const;

private:
    void fill(KeyValueCache& cache, ConstMatrixView states) const;

    Compute* compute_;
    AttentionShape shape_;
    std::vector<Linear> layers_;
};

}  // namespace earful
