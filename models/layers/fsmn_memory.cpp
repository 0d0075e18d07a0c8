#include "models/layers/fsmn_memory.h"

namespace earful {

FsmnMemory::FsmnMemory(const Checkpoint& checkpoint, const std::string& name, std::size_t channels,
                       Compute& compute)
    : compute_(&compute), channels_(channels) {
    append_taps(checkpoint, name + ".lookback_filter.weight");
    lookback_ = taps_.size() / channels - 1;
    for (float& tap : std::span(taps_).last(channels)) tap += 1;  // The frame itself.

    if (const auto future = name + ".lookahead_filter.weight"; checkpoint.contains(future)) {
        append_taps(checkpoint, future);
    }
    lookahead_ = taps_.size() / channels - 1 - lookback_;
}

void FsmnMemory::append_taps(const Checkpoint& checkpoint, const std::string& name) {
    const std::size_t length = checkpoint.shape(name, 3)[2];
    const auto stored = checkpoint.read(name, {channels_, 1, length});
    for (std::size_t k = 0; k < length; ++k) {
        for (std::size_t c = 0; c < channels_; ++c) taps_.push_back(stored[c * length + k]);
    }
}

FsmnMemory::State FsmnMemory::start() const {
    return {std::vector<float>(lookback_ * channels_), {}};
}

void FsmnMemory::advance(State& state, ConstMatrixView frames, bool last,
                         std::vector<float>& signal) const {
    assert(signal.size() == frames.flat().size());
    const std::size_t held = state.frames.size() / channels_;
    const std::size_t padding = last ? lookahead_ : 0;
    BorrowedScratch scratch;
    const MatrixView joined = scratch.shaped(held + frames.rows() + padding, channels_);
    std::ranges::copy(state.frames, joined.data());
    std::ranges::copy(frames.flat(), joined.slice_rows(held, frames.rows()).data());
    std::ranges::fill(joined.flat().last(padding * channels_), 0.0F);

    const std::size_t context = lookback_ + lookahead_;
    const std::size_t ready = std::max(joined.rows(), context) - context;
    const auto done = static_cast<std::ptrdiff_t>(ready * channels_);
    state.frames.assign(joined.data() + done, joined.data() + joined.flat().size());
    signal.insert(signal.begin(), state.skips.begin(), state.skips.end());
    state.skips.assign(signal.begin() + done, signal.end());
    signal.resize(ready * channels_);

    compute_->for_row_blocks(ready, [&](std::size_t first, std::size_t count) {
        compute_->kernels().add_filtered(joined.row(first).data(), taps_.data(), context + 1,
                                         channels_, count, &signal[first * channels_]);
    });
}

}  // namespace earful
