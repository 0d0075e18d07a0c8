#pragma once

#include <vector>

#include "models/whisper/beam_search.h"
#include "models/whisper/clip.h"
#include "models/whisper/greedy_search.h"

namespace earful::whisper {

class Batch final : public DecodeBatch {
public:
    Batch(Network& network, const Vocabulary& vocabulary)
        : network_(network), vocabulary_(vocabulary) {}

    std::size_t size() const override { return slots_.size(); }
    std::size_t capacity() const override;
    void add(ClipStream& clip, DecodeRequest request, const Cancellation& cancellation) override;
    std::vector<Finished> step() override;

private:
    struct Slot {
        const Clip* clip;
        GreedySearch search;
        std::optional<BeamSearch> beams;  ///< If set, it runs first, and dictates to `search`.
        MatrixView logits;                ///< Its rows of the latest pass.
    };

    void advance(Slot& slot) const;
    Recognition read_result(const Slot& slot) const;

    Network& network_;
    const Vocabulary& vocabulary_;
    std::vector<Slot> slots_;
    std::vector<DecoderInput> inputs_;
};

}  // namespace earful::whisper
