#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "models/layers/key_value_cache.h"
#include "models/layers/linear.h"

namespace earful {

/// Transformer-XL's unmasked attention, on queries, keys and values that are already projected:
///
///     score(i, j) = ((q[i] + u) . k[j] + (q[i] + v) . P(i - j)) / sqrt(head size)
///
/// P does not depend on the audio, so it is computed once, when loading. What all keys or all of P
/// have in common cannot change a softmax, and is taken out before they are rounded. Immutable.
class RelativeAttention {
public:
    /// The input of P, for every distance within so many frames. All layers share it.
    static std::vector<float> embed_distances(std::size_t frames, std::size_t width);

    /// Reads `<name>.bias_u`, `.bias_v` and `.relative_k_proj`.
    RelativeAttention(const Checkpoint& checkpoint, const std::string& name, AttentionShape shape,
                      ConstMatrixView distances, Compute& compute);

    /// `memory` is [frames, 2 * width]: keys, then values. `queries` are those of its last frames.
    void apply(ConstMatrixView queries, ConstMatrixView memory, MatrixView output) const;

private:
    /// One head's part of each matrix.
    struct Head {
        std::size_t index;
        ConstMatrixView queries;
        ConstMatrixView keys;
        ConstMatrixView values;
        MatrixView output;
    };

    void attend_in_floats(const Head& head, const Linear& positions) const;
    void attend_in_bytes(const Head& head) const;

    Compute* compute_;
    AttentionShape shape_;
    std::size_t reach_;                 ///< Half of the number of distances.
    std::vector<float> content_bias_;   ///< u
    std::vector<float> position_bias_;  ///< v
    // Each head's P in turn, from the greatest distance down, in the one form that is used.
    std::optional<Linear> positions_;
    std::shared_ptr<const std::byte> rounded_positions_;
};

}  // namespace earful
