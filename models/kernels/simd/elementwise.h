#pragma once

#include "models/kernels/kernels.h"
#include "models/kernels/simd/vectors.h"

// Activations, norms and softmax, for any kind of vector.
namespace earful::simd {

/// The erf form, through Abramowitz and Stegun's 7.1.26, which is within 1.5e-7 of erf.
template <class V>
EARFUL_INLINE typename V::Floats gelu(typename V::Floats x) {
    const auto magnitude = V::abs(x);
    const auto one = V::splat(1.0F);
    const auto t = one / V::fma(magnitude, V::splat(0.3275911F * 0.70710678F), one);
    auto series = V::splat(0.5F * 1.061405429F);
    series = V::fma(series, t, V::splat(0.5F * -1.453152027F));
    series = V::fma(series, t, V::splat(0.5F * 1.421413741F));
    series = V::fma(series, t, V::splat(0.5F * -0.284496736F));
    series = V::fma(series, t, V::splat(0.5F * 0.254829592F));
    const auto tail = series * t * exp2<V>(x * x * V::splat(-0.5F * log2_e));  // P(Z > |x|)
    return V::fma(-magnitude, tail, V::max(V::splat(0.0F), x));
}

/// Within 2.5e-4, which is far less than an int8 product errs by. The polynomial is a minimax fit.
template <class V>
EARFUL_INLINE typename V::Floats rough_gelu(typename V::Floats x) {
    const auto zero = V::splat(0.0F);
    const auto magnitude = V::abs(x);
    const auto t = V::max(zero, V::splat(5.0F) - magnitude);
    auto root = V::fma(V::splat(-0.0018310123F), t, V::splat(0.012923355F));
    root = V::fma(root, t, V::splat(0.0053912443F));
    root = V::fma(root, t, V::splat(0.046577368F)) * t;
    const auto square = root * root;
    return V::fma(-magnitude, square * square, V::max(zero, x));
}

template <class V>
EARFUL_INLINE typename V::Floats sigmoid(typename V::Floats x) {
    const auto one = V::splat(1.0F);
    // Stops at 2^100, as `exp2` does at the other end.
    return one / (one + exp2<V>(-V::max(V::splat(-100.0F), x * V::splat(log2_e))));
}

/// Within 0.2%, as `rough_exp2` is.
template <class V>
EARFUL_INLINE typename V::Floats rough_silu(typename V::Floats x) {
    const auto power = -V::max(V::splat(-60.0F), x * V::splat(log2_e));
    return V::rough_quotient(x, V::splat(1.0F) + rough_exp2<V>(power));
}

template <class V>
EARFUL_INLINE typename V::Floats activated(Activation activation, typename V::Floats x) {
    if (activation == Activation::none) return x;
    if (activation == Activation::gelu) return gelu<V>(x);
    if (activation == Activation::silu) return x * sigmoid<V>(x);
    return activation == Activation::relu ? V::max(V::splat(0.0F), x) : sigmoid<V>(x);
}

template <class V>
void activate(Activation activation, float* values, std::size_t count) {
    for (std::size_t i = 0; i < count; i += V::lanes) {
        const auto x = load_some<V>(values + i, count - i);
        store_some<V>(values + i, count - i, activated<V>(activation, x));
    }
}

template <class V>
void rectify(const float* input, const float* scale, const float* shift, float slope, float* output,
             std::size_t count) {
    const auto some = [&](std::size_t i, std::size_t left) {
        const auto y = V::fma(load_some<V>(input + i, left), load_some<V>(scale + i, left),
                              load_some<V>(shift + i, left));
        store_some<V>(output + i, left, V::max(y * V::splat(slope), y));
    };
    const std::size_t whole = count - count % V::lanes;
    for (std::size_t i = 0; i < whole; i += V::lanes) some(i, V::lanes);
    if (whole < count) some(whole, count - whole);
}

/// The sum of `term` over vectors of the values, in four chains that hide each other's latency.
template <class V, class Term>
EARFUL_INLINE float sum_of(const float* values, std::size_t count, float filler, Term term) {
    typename V::Floats sums[4] = {};
    std::size_t i = 0;
    for (; i + 4 * V::lanes <= count; i += 4 * V::lanes) {
        EARFUL_UNROLL
        for (std::size_t v = 0; v < 4; ++v) sums[v] += term(V::load(values + i + v * V::lanes));
    }
    auto rest = sums[0] + sums[1] + sums[2] + sums[3];
    for (; i < count; i += V::lanes) rest += term(load_some<V>(values + i, count - i, filler));
    return V::sum(rest);
}

template <class V>
void layer_norm(const float* input, const float* gain, const float* bias, float epsilon,
                float* output, std::size_t count) {
    const float mean =
        sum_of<V>(input, count, 0, [](auto x) { return x; }) / static_cast<float>(count);
    const float squares = sum_of<V>(
        input, count, mean, [mean](auto x) { return (x - V::splat(mean)) * (x - V::splat(mean)); });
    const float scale = 1 / __builtin_sqrtf(squares / static_cast<float>(count) + epsilon);

    for (std::size_t i = 0; i < count; i += V::lanes) {
        __builtin_prefetch(input + count + i);  // The next row, on a page of its own.
        const std::size_t left = count - i;
        const auto normed = (load_some<V>(input + i, left) - V::splat(mean)) * V::splat(scale);
        store_some<V>(output + i, left,
                      V::fma(normed, load_some<V>(gain + i, left), load_some<V>(bias + i, left)));
    }
}

template <class V>
void rms_norm(const float* input, const float* gain, float epsilon, float* output,
              std::size_t count) {
    auto squares = V::splat(0.0F);
    for (std::size_t i = 0; i < count; i += V::lanes) {
        const auto x = load_some<V>(input + i, count - i);
        squares = V::fma(x, x, squares);
    }
    const float scale = 1 / __builtin_sqrtf(V::sum(squares) / static_cast<float>(count) + epsilon);
    for (std::size_t i = 0; i < count; i += V::lanes) {
        const std::size_t left = count - i;
        store_some<V>(
            output + i, left,
            load_some<V>(input + i, left) * V::splat(scale) * load_some<V>(gain + i, left));
    }
}

template <class V>
float maximum(const float* values, std::size_t count) {
    auto largest = V::splat(-infinity);
    std::size_t i = 0;
    for (; i + 4 * V::lanes <= count; i += 4 * V::lanes) {
        const auto at = [&](std::size_t v) { return V::load(values + i + v * V::lanes); };
        largest = V::max(largest, V::max(V::max(at(0), at(1)), V::max(at(2), at(3))));
    }
    for (; i < count; i += V::lanes) {
        largest = V::max(largest, load_some<V>(values + i, count - i, -infinity));
    }
    return V::largest(largest);
}

template <class V>
EARFUL_INLINE typename V::Floats shifted_exp(const float* values, std::size_t count, float shift) {
    return exp2<V>((load_some<V>(values, count, -infinity) - V::splat(shift)) * V::splat(log2_e));
}

template <class V>
float sum_exp(const float* values, std::size_t count, float shift) {
    auto sum = V::splat(0.0F);
    for (std::size_t i = 0; i < count; i += V::lanes) {
        sum += shifted_exp<V>(values + i, count - i, shift);
    }
    return V::sum(sum);
}

template <class V>
void softmax(float* values, std::size_t count) {
    const float largest = maximum<V>(values, count);
    auto sum = V::splat(0.0F);
    for (std::size_t i = 0; i < count; i += V::lanes) {
        const auto weight = shifted_exp<V>(values + i, count - i, largest);
        store_some<V>(values + i, count - i, weight);
        sum += weight;
    }
    const auto scale = V::splat(1 / V::sum(sum));
    for (std::size_t i = 0; i < count; i += V::lanes) {
        store_some<V>(values + i, count - i, load_some<V>(values + i, count - i) * scale);
    }
}

template <class V>
void to_half(const float* input, Half* output, std::size_t count) {
    const std::size_t whole = count - count % V::lanes;
    for (std::size_t i = 0; i < whole; i += V::lanes) V::store_half(output + i, V::load(input + i));
    if (whole < count) scalar_kernels.to_half(input + whole, output + whole, count - whole);
}

template <class V>
void from_half(const Half* input, float* output, std::size_t count) {
    const std::size_t whole = count - count % V::lanes;
    for (std::size_t i = 0; i < whole; i += V::lanes) V::store(output + i, V::load_half(input + i));
    if (whole < count) scalar_kernels.from_half(input + whole, output + whole, count - whole);
}

/// Frames share each tap, and their sums hide each other's latency. Rows of 1024 channels all fall
/// in one set of the cache, so few are read at once, and whole lines of them.
template <class V, std::size_t frames, std::size_t vectors>
EARFUL_INLINE void filter_tile(const float* input, const float* taps, std::size_t length,
                               std::size_t channels, std::size_t left, float* output) {
    typename V::Floats sums[frames * vectors];
    const auto place = [&](std::size_t i) {
        return i / vectors * channels + i % vectors * V::lanes;
    };
    EARFUL_UNROLL
    for (std::size_t i = 0; i < frames * vectors; ++i)
        sums[i] = load_some<V>(output + place(i), left);
    for (std::size_t at = 0; at < length * channels; at += channels) {
        EARFUL_UNROLL
        for (std::size_t i = 0; i < frames * vectors; ++i)
            sums[i] = V::fma(load_some<V>(taps + at + i % vectors * V::lanes, left),
                             load_some<V>(input + at + place(i), left), sums[i]);
    }
    EARFUL_UNROLL
    for (std::size_t i = 0; i < frames * vectors; ++i)
        store_some<V>(output + place(i), left, sums[i]);
}

template <class V, std::size_t frames>
EARFUL_INLINE void filter_frames(const float* input, const float* taps, std::size_t length,
                                 std::size_t channels, float* output) {
    constexpr std::size_t vectors = 8 / frames;
    std::size_t c = 0;
    for (; c + vectors * V::lanes <= channels; c += vectors * V::lanes) {
        for (std::size_t t = 0; t < frames; ++t)  // What is new to the next frames.
            __builtin_prefetch(input + (frames + length - 1 + t) * channels + c, 0, 2);
        filter_tile<V, frames, vectors>(input + c, taps + c, length, channels, V::lanes,
                                        output + c);
    }
    for (; c < channels; c += V::lanes)
        filter_tile<V, frames, 1>(input + c, taps + c, length, channels, channels - c, output + c);
}

template <class V>
[[gnu::flatten]] void add_filtered(const float* input, const float* taps, std::size_t length,
                                   std::size_t channels, std::size_t frames, float* output) {
    constexpr std::size_t tile = 4;
    std::size_t t = 0;
    for (; t + tile <= frames; t += tile)
        filter_frames<V, tile>(input + t * channels, taps, length, channels, output + t * channels);
    for (; t < frames; ++t)
        filter_frames<V, 1>(input + t * channels, taps, length, channels, output + t * channels);
}

}  // namespace earful::simd
