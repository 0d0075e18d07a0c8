#include "server/reading/pcm.h"

#include <cstdint>

namespace earful::server {
namespace {

// A byte of G.711 is a sign, three bits of exponent and four of mantissa, with some bits inverted.

int from_mu_law(unsigned byte) {
    constexpr unsigned bias = 132;
    byte = ~byte;
    const auto size = static_cast<int>((((byte & 15U) * 8 + bias) << (byte >> 4U & 7U)) - bias);
    return (byte & 128U) != 0 ? -size : size;
}

int from_a_law(unsigned byte) {
    byte ^= 0x55U;
    const unsigned exponent = byte >> 4U & 7U;
    const unsigned step = (byte & 15U) * 16 + 8;
    const auto size = static_cast<int>(exponent == 0 ? step : (step + 256) << (exponent - 1));
    return (byte & 128U) != 0 ? size : -size;
}

}  // namespace

std::vector<float> PcmReader::read(std::string_view bytes, const RawFormat& format) {
    std::vector<float> samples;
    const auto add = [&](int value) { samples.push_back(static_cast<float>(value) / 32768); };
    if (format.encoding != "s16le") {
        const auto expand = format.encoding == "mulaw" ? from_mu_law : from_a_law;
        for (const char byte : bytes) add(expand(static_cast<std::uint8_t>(byte)));
        return samples;
    }
    const std::string all = odd_byte_ + std::string(bytes);
    for (std::size_t at = 0; at + 1 < all.size(); at += 2)
        add(static_cast<std::int8_t>(all[at + 1]) * 256 + static_cast<std::uint8_t>(all[at]));
    odd_byte_ = all.substr(all.size() / 2 * 2);
    return samples;
}

}  // namespace earful::server
