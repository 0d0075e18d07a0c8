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
    thread_local std::vector<float> joined;  // Shared by the layers, whose states then stay small.
    joined = state.frames;
    joined.insert(joined.end(), frames.flat().begin(), frames.flat().end());
    if (last) joined.resize(joined.size() + lookahead_ * channels_);

    const std::size_t context = lookback_ + lookahead_;
    const std::size_t ready = std::max(joined.size() / channels_, context) - context;
    const auto done = static_cast<std::ptrdiff_t>(ready * channels_);
    state.frames.assign(joined.begin() + done, joined.end());
    signal.insert(signal.begin(), state.skips.begin(), state.skips.end());
    state.skips.assign(signal.begin() + done, signal.end());
    signal.resize(ready * channels_);

    const float* const inputs = joined.data();  // Other threads have their own `joined`.
    compute_->for_row_blocks(ready, [&](std::size_t first, std::size_t count) {
        compute_->kernels().add_filtered(inputs + first * channels_, taps_.data(), context + 1,
                                         channels_, count, &signal[first * channels_]);
    });
}

}  // namespace earful
