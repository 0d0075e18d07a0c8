#pragma once

#include <cstdint>
#include <string_view>

// How a model is run. A transcript records both choices.
namespace earful {

enum class Task : std::uint8_t { transcribe, translate };

enum class Precision : std::uint8_t {
    f32,   ///< Every product on OpenBLAS: portable, and the yardstick.
    int8,  ///< Our kernels, with weights and activations quantised.
};

inline std::string_view name_of(Precision precision) {
    return precision == Precision::f32 ? "f32" : "int8";
}

}  // namespace earful
