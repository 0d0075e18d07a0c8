#include "models/voice/tapped_networks.h"

#include <array>

#include "models/layers/embedded_weights.h"

namespace earful {
namespace {

// tests/training/voice_check.py and faint_speech.py write the files, and give their layout.
constexpr std::size_t tapped_channels = 512;
constexpr std::size_t check_size = 64;
constexpr std::size_t faint_size = 128;
/// Of the model's logit. With less, the noises of a meeting pass for speech.
constexpr float own_share = 0.75F;

constexpr std::size_t stored_words(std::size_t hidden) {
    constexpr std::size_t signature = 8;
    return signature + (tapped_channels + 1) * hidden + hidden + 1;
}

constexpr std::array<std::uint32_t, stored_words(check_size)> stored_check{
#include "voice_check.bin.inc"
};
constexpr std::array<std::uint32_t, stored_words(faint_size)> stored_faint{
#include "faint_speech.bin.inc"
};

}  // namespace

std::unique_ptr<TappedNetworks> TappedNetworks::for_checkpoint(const Checkpoint& checkpoint,
                                                               Compute& compute) {
    const auto signature = checkpoint.read("out.weight", checkpoint.shape("out.weight", 2));
    EmbeddedWeights check(stored_check);
    EmbeddedWeights faint(stored_faint);
    if (!check.is_for(signature) || !faint.is_for(signature)) return nullptr;
    const auto network_in = [&](EmbeddedWeights& weights, std::size_t size) {
        return Network{weights.next_layer(size, tapped_channels, compute),
                       weights.next_layer(1, size, compute)};
    };
    return std::unique_ptr<TappedNetworks>(
        new TappedNetworks(network_in(check, check_size), network_in(faint, faint_size)));
}

void TappedNetworks::Network::apply(ConstMatrixView taps, MatrixView logits) const {
    BorrowedScratch scratch;
    const MatrixView units = scratch.shaped(taps.rows(), hidden.outputs());
    hidden.apply(taps, units, Activation::relu);
    output.apply(units, logits, Activation::none);
}

void TappedNetworks::check_voices(ConstMatrixView taps, MatrixView logits) const {
    check_.apply(taps, logits);
}

void TappedNetworks::raise_faint_speech(ConstMatrixView taps, MatrixView logits) const {
    BorrowedScratch scratch;
    const MatrixView ours = scratch.shaped(taps.rows(), 1);
    faint_.apply(taps, ours);
    for (std::size_t t = 0; t < taps.rows(); ++t)
        logits.row(t)[0] = own_share * logits.row(t)[0] + ours.row(t)[0];
}

}  // namespace earful
