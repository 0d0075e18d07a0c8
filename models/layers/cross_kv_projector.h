#pragma once

#include <vector>

#include "models/layers/frozen_cache.h"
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
    /// The frames after `states` are copied from `rest`, which has `frames` in all.
    KeyValueCache project(ConstMatrixView states, const FrozenCache& rest,
                          std::size_t frames) const;

private:
    void fill(KeyValueCache& cache, ConstMatrixView states) const;

    Compute* compute_;
    AttentionShape shape_;
    std::vector<Linear> layers_;
};

}  // namespace earful
