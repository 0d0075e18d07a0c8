#include "models/layers/cross_kv_projector.h"

#include "support/profile.h"

namespace earful {

CrossKvProjector::CrossKvProjector(const std::vector<LinearSource>& layers, AttentionShape shape,
                                   Compute& compute)
    : compute_(&compute), shape_(shape) {
    for (const auto& source : layers) layers_.emplace_back(source, compute);
}

KeyValueCache CrossKvProjector::project(ConstMatrixView states) const {
    const StageScope stage(Stage::cross_projection);
    KeyValueCache cache = make_cache(states.rows());
    fill(cache, states);
    return cache;
}

KeyValueCache CrossKvProjector::project(ConstMatrixView states, const FrozenCache& rest,
                                        std::size_t frames) const {
    const StageScope stage(Stage::cross_projection);
    KeyValueCache cache = make_cache(frames);
    compute_->pool().for_each(layers_.size(), [&](std::size_t layer) {
        rest.copy_to(cache, layer, layer, states.rows());
    });
    fill(cache, states);
    return cache;
}

void CrossKvProjector::fill(KeyValueCache& cache, ConstMatrixView states) const {
    compute_->for_row_blocks(states.rows(), [&](std::size_t first, std::size_t count) {
        BorrowedScratch scratch;
        const MatrixView projected = scratch.shaped(count, 2 * shape_.width());
        for (std::size_t layer = 0; layer < layers_.size(); ++layer) {
            layers_[layer].apply(states.slice_rows(first, count), projected);
            cache.store(layer, first, projected);
        }
    });
}

}  // namespace earful
