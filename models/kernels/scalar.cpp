#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <numbers>

#include "models/kernels/kernels.h"

namespace earful {
namespace {

float activated(Activation activation, float x) {
    if (activation == Activation::relu) return std::max(x, 0.0F);
    if (activation == Activation::gelu) {
        return 0.5F * x * (1.0F + std::erf(x / std::numbers::sqrt2_v<float>));
    }
    if (activation == Activation::silu) return x / (1.0F + std::exp(-x));
    if (activation == Activation::sigmoid) return 1.0F / (1.0F + std::exp(-x));
    return x;
}

void activate(Activation activation, float* values, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) values[i] = activated(activation, values[i]);
}

void rectify(const float* input, const float* scale, const float* shift, float slope, float* output,
             std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
        const float y = input[i] * scale[i] + shift[i];
        output[i] = std::max(y, slope * y);
    }
}

void layer_norm(const float* input, const float* gain, const float* bias, float epsilon,
                float* output, std::size_t count) {
    double mean = 0;
    for (std::size_t i = 0; i < count; ++i) mean += input[i];
    mean /= static_cast<double>(count);
    double squares = 0;
    for (std::size_t i = 0; i < count; ++i) squares += (input[i] - mean) * (input[i] - mean);
    const double scale = 1 / std::sqrt(squares / static_cast<double>(count) + epsilon);
    for (std::size_t i = 0; i < count; ++i) {
        output[i] = static_cast<float>((input[i] - mean) * scale) * gain[i] + bias[i];
    }
}

void rms_norm(const float* input, const float* gain, float epsilon, float* output,
              std::size_t count) {
    double squares = 0;
    for (std::size_t i = 0; i < count; ++i) squares += input[i] * input[i];
    const double scale = 1 / std::sqrt(squares / static_cast<double>(count) + epsilon);
    for (std::size_t i = 0; i < count; ++i)
        output[i] = static_cast<float>(input[i] * scale) * gain[i];
}

float maximum(const float* values, std::size_t count) {
    float largest = -std::numeric_limits<float>::infinity();
    for (std::size_t i = 0; i < count; ++i) largest = std::max(largest, values[i]);
    return largest;
}

float sum_exp(const float* values, std::size_t count, float shift) {
    double sum = 0;
    for (std::size_t i = 0; i < count; ++i) sum += std::exp(values[i] - shift);
    return static_cast<float>(sum);
}

void softmax(float* values, std::size_t count) {
    const float largest = maximum(values, count);
    float sum = 0;
    for (std::size_t i = 0; i < count; ++i) sum += values[i] = std::exp(values[i] - largest);
    for (std::size_t i = 0; i < count; ++i) values[i] /= sum;
}

float widen(Half half) {
    const unsigned exponent = (half >> 10U) & 0x1FU;
    const unsigned fraction = half & 0x3FFU;
    float magnitude = static_cast<float>(fraction) * 0x1p-24F;
    if (exponent > 0) {
        const unsigned rebased = exponent == 0x1FU ? 0xFFU : exponent + 112U;
        magnitude = std::bit_cast<float>(rebased << 23U | fraction << 13U);
    }
    return (half & 0x8000U) != 0 ? -magnitude : magnitude;
}

Half narrow(float value) {
    const unsigned sign = std::signbit(value) ? 0x8000U : 0U;
    const float magnitude = std::abs(value);
    if (std::isnan(value)) return static_cast<Half>(sign | 0x7E00U);
    if (magnitude >= 65520.0F) return static_cast<Half>(sign | 0x7C00U);
    // Counting in units of the last place lets rounding carry into the exponent by itself.
    const int exponent = magnitude < 0x1p-14F ? -14 : std::ilogb(magnitude);
    const auto units = static_cast<unsigned>(std::nearbyint(std::ldexp(magnitude, 10 - exponent)));
    return static_cast<Half>(sign | ((static_cast<unsigned>(exponent + 14) << 10U) + units));
}

void to_half(const float* input, Half* output, std::size_t count) {
    std::transform(input, input + count, output, narrow);
}

void from_half(const Half* input, float* output, std::size_t count) {
    std::transform(input, input + count, output, widen);
}

void add_filtered(const float* input, const float* taps, std::size_t length, std::size_t channels,
                  std::size_t frames, float* output) {
    for (std::size_t t = 0; t < frames; ++t) {
        for (std::size_t k = 0; k < length; ++k) {
            for (std::size_t c = 0; c < channels; ++c) {
                output[t * channels + c] += taps[k * channels + c] * input[(t + k) * channels + c];
            }
        }
    }
}

void quantise(const float* values, std::size_t count, Operand operand, QuantisedRows row) {
    for (std::size_t first = 0; first < count; first += quantisation_group) {
        const std::size_t last = std::min(count, first + quantisation_group);
        float largest = 1e-30F;
        for (std::size_t i = first; i < last; ++i) largest = std::max(largest, std::abs(values[i]));
        std::int32_t sum = 0;
        for (std::size_t i = first; i < last; ++i) {
            row.values[i] = static_cast<std::int8_t>(std::lrint(values[i] * (127.0F / largest)));
            sum += row.values[i];
        }
        *row.scales++ = largest / 127.0F;
        *row.offsets++ = -128 * sum;
    }
    const std::size_t padded = (count + depth_step - 1) / depth_step * depth_step;
    std::fill(row.values + count, row.values + padded, 0);
    for (std::size_t i = 0; operand == Operand::inputs && i < padded; ++i)
        row.values[i] = static_cast<std::int8_t>(row.values[i] ^ -128);
}

template <class Dot>
void multiply(const Product& product, Dot dot) {
    for (std::size_t row = 0; row < product.rows; ++row) {
        for (std::size_t column = 0; column < product.columns; ++column) {
            const float sum = dot(row, column / panel_width, column % panel_width);
            const float value = activated(product.activation, sum + product.bias[column]);
            float& output = product.output[row * product.output_stride + column];
            output = product.accumulate ? output + value : value;
        }
    }
}

void multiply_int8(const Product& product, QuantisedRows input, WeightPanels weights) {
    const std::size_t depth = product.depth;
    const std::size_t groups = (depth + quantisation_group - 1) / quantisation_group;
    multiply(product, [&](std::size_t row, std::size_t panel, std::size_t lane) {
        float sum = 0;
        for (std::size_t group = 0; group < groups; ++group) {
            const std::size_t at = (panel * groups + group) * panel_width + lane;
            std::int32_t dot = weights.offsets[at];
            const std::size_t last = std::min(depth, (group + 1) * quantisation_group);
            for (std::size_t k = group * quantisation_group; k < last; ++k) {
                dot += static_cast<std::uint8_t>(input.values[row * depth + k]) *
                       weights.values[(panel * depth + k / 4 * 4) * panel_width + lane * 4 + k % 4];
            }
            sum +=
                static_cast<float>(dot) * input.scales[row * groups + group] * weights.scales[at];
        }
        return sum;
    });
}

void multiply_f32(const Product& product, const float* input, const float* weights) {
    const std::size_t depth = product.depth;
    multiply(product, [&](std::size_t row, std::size_t panel, std::size_t lane) {
        float sum = 0;
        for (std::size_t k = 0; k < depth; ++k) {
            sum += input[row * depth + k] * weights[(panel * depth + k) * panel_width + lane];
        }
        return sum;
    });
}

void attend_tiled(const TiledAttention& attention) {
    const std::size_t size = attention.head_size;
    for (std::size_t q = 0; q < attention.query_count; ++q) {
        std::array<float, largest_head> query{};  // A copy, since the output may overwrite it.
        std::copy_n(attention.queries + q * attention.query_stride, size, query.begin());
        const auto score = [&](std::size_t frame) {
            float dot = 0;
            for (std::size_t i = 0; i < size; ++i)
                dot += query[i] * attention.keys[frame * size + i];
            return dot * attention.scale;
        };
        float largest = score(0);
        for (std::size_t t = 1; t < attention.frames; ++t) largest = std::max(largest, score(t));

        float* output = attention.output + q * attention.output_stride;
        std::fill_n(output, size, 0.0F);
        float total = 0;
        for (std::size_t t = 0; t < attention.frames; ++t) {
            const float weight = std::exp(score(t) - largest);
            total += weight;
            for (std::size_t i = 0; i < size; ++i)
                output[i] += weight * attention.values[t * size + i];
        }
        for (std::size_t i = 0; i < size; ++i) output[i] /= total;
    }
}

void attend_half(const HalfAttention& attention) {
    const std::size_t size = attention.head_size;
    for (std::size_t t = 0; t < attention.frames; ++t) {
        const Half* key = attention.keys + t / panel_width * size * panel_width + t % panel_width;
        float dot = 0;
        for (std::size_t i = 0; i < size; ++i)
            dot += attention.query[i] * widen(key[i * panel_width]);
        attention.weights[t] = dot * attention.scale;
    }
    softmax(attention.weights, attention.frames);
    std::fill_n(attention.output, size, 0.0F);
    for (std::size_t t = 0; t < attention.frames; ++t) {
        for (std::size_t i = 0; i < size; ++i) {
            attention.output[i] += attention.weights[t] * widen(attention.values[t * size + i]);
        }
    }
}

}  // namespace

constinit const Kernels scalar_kernels = {
    .name = "scalar",
    .sums = Sums::wide,
    .quantise = quantise,
    .multiply_int8 = multiply_int8,
    .coarse = nullptr,
    .multiply_f32 = multiply_f32,
    .attend_tiled = attend_tiled,
    .attend_half = attend_half,
    .bytes = &scalar_byte_kernels,
    .activate = activate,
    .rectify = rectify,
    .layer_norm = layer_norm,
    .rms_norm = rms_norm,
    .softmax = softmax,
    .maximum = maximum,
    .sum_exp = sum_exp,
    .to_half = to_half,
    .from_half = from_half,
    .add_filtered = add_filtered,
    .run_bare_loop = nullptr,
};

}  // namespace earful
