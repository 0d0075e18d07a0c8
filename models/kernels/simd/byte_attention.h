#pragma once

#include "models/kernels/simd/narrow_products.h"

// Attention over keys and values in bytes (see `ByteFrames`), with both products in integers.
// Queries are rounded as a linear layer's inputs are. Weights are rounded a run of frames at a
// time, so that faint attention that is spread over many frames is not lost beside a peak.

namespace earful::simd {

/// With narrow sums, the most that the 16 weights of one sum may add up to. Rounding adds 8 at
/// most, and 258 * 127 fits.
inline constexpr float heaviest_half_run = 250;

template <class V>
EARFUL_INLINE void quantise_any(const float* values, std::size_t count, bool is_unsigned,
                                QuantisedRows row) {
    if constexpr (V::sums == Sums::narrow) {
        quantise_narrow<V>(values, count, is_unsigned ? Operand::weights : Operand::inputs, row);
    } else {
        quantise<V>(values, count, is_unsigned ? Operand::inputs : Operand::weights, row);
    }
}

/// What the sums of a run come to.
template <class V>
EARFUL_INLINE typename V::Ints widened(typename V::Ints sums) {
    if constexpr (V::sums == Sums::narrow) {
        return V::widen_halves(sums);
    } else {
        return sums;
    }
}

template <class V>
struct RoundedQuery {
    RoundedQuery(const float* query, std::size_t size) {
        quantise_any<V>(query, size, false, {values, &scale, offsets});
    }

    std::int8_t values[largest_head];
    std::int32_t offsets[largest_head / narrow_run] = {};  ///< Wide sums have only the first.
    float scale = 0;
};

/// One head's keys, or its values.
struct BytePanels {
    const std::int8_t* data;
    std::size_t head_size;

    EARFUL_INLINE const std::int8_t* panel(std::size_t frame) const {
        return data + frame / panel_width * panel_width * (head_size + sizeof(float));
    }
    /// Of this frame, and the rest of its panel.
    EARFUL_INLINE const float* scales(std::size_t frame) const {
        return reinterpret_cast<const float*>(panel(frame) + panel_width * head_size) +
               frame % panel_width;
    }
};

template <class V>
void store_bytes(const float* key, const float* value, std::size_t size, std::size_t frame,
                 std::int8_t* keys, std::int8_t* values) {
    const std::size_t lane = frame % panel_width;
    const std::size_t panel = (frame - lane) * (size + sizeof(float));
    const std::size_t scale_at = panel + panel_width * size + lane * sizeof(float);
    std::int8_t rounded[largest_head];
    std::int32_t unused[largest_head / narrow_run];
    float scale = 0;

    quantise_any<V>(key, size, true, {rounded, &scale, unused});
    std::memcpy(keys + scale_at, &scale, sizeof scale);
    for (std::size_t i = 0; i < size; i += 4)
        std::memcpy(keys + panel + i * panel_width + lane * 4, rounded + i, 4);

    quantise<V>(value, size, Operand::weights, {rounded, &scale, unused});
    std::memcpy(values + scale_at, &scale, sizeof scale);
    std::int8_t* column = values + panel + lane / 4 * 4 * size + lane % 4;
    for (std::size_t i = 0; i < size; i += depth_step) {
        EARFUL_UNROLL
        for (std::size_t k = 0; k < depth_step; ++k) column[4 * (i + k)] = rounded[i + k];
    }
}

template <class V>
void weigh_bytes(const ByteFrames& memory, const float* query, float scale, float* weights) {
    constexpr std::size_t vectors = panel_width / V::lanes;
    const std::size_t size = memory.head_size;
    const BytePanels keys{memory.keys, size};
    const RoundedQuery<V> rounded(query, size);
    for (std::size_t t = 0; t < memory.frames; t += panel_width) {
        const std::int8_t* panel = keys.panel(t);
        typename V::Ints dots[vectors] = {};
        for_each_run(size, [&](std::size_t first, auto length) {
            typename V::Ints sums[vectors];
            for (auto& sum : sums) sum = V::splat_int(rounded.offsets[first / narrow_run]);
            EARFUL_UNROLL
            for (std::size_t step = 0; step < length.value; step += 4) {
                const std::int8_t* row = panel + (first + step) * panel_width;
                prefetch_after(row);
                const auto four = splat_four<V>(rounded.values + first + step);
                for (std::size_t v = 0; v < vectors; ++v)
                    sums[v] = V::add_dot4(sums[v], V::load_ints(row + v * V::lanes * 4), four);
            }
            for (std::size_t v = 0; v < vectors; ++v) dots[v] += widened<V>(sums[v]);
        });
        for (std::size_t v = 0; v < vectors; ++v) {
            const auto scales =
                V::load(keys.scales(t) + v * V::lanes) * V::splat(rounded.scale * scale);
            V::store(weights + t + v * V::lanes, V::to_floats(dots[v]) * scales);
        }
    }
    softmax<V>(weights, memory.frames);
    for (std::size_t t = memory.frames; t % narrow_run != 0; ++t) weights[t] = 0;
}

/// Rounds a run of one query's weights, times their values' scales. Returns the step.
template <class V>
EARFUL_INLINE float round_weights(const float* weights, BytePanels values, std::size_t first,
                                  std::int8_t* rounded) {
    constexpr std::size_t vectors = narrow_run / V::lanes;
    typename V::Floats scaled[vectors];
    auto largest = V::splat(1e-30F);
    auto sum = V::splat(0.0F);
    for (std::size_t v = 0; v < vectors; ++v) {
        const std::size_t t = first + v * V::lanes;
        scaled[v] = V::load(weights + t) * V::load(values.scales(t));
        largest = V::max(largest, scaled[v]);
        sum += scaled[v];
    }
    if constexpr (V::sums == Sums::narrow)
        largest = V::max(largest, V::sum_half_runs(sum) * V::splat(127 / heaviest_half_run));
    const float step = V::largest(largest) / 127;
    for (std::size_t v = 0; v < vectors; ++v)
        V::store_int8(rounded + v * V::lanes, scaled[v] * V::splat(1 / step));
    return step;
}

/// Adds a run of frames to `vectors` of the output, from element `first` on.
template <class V, std::size_t vectors>
EARFUL_INLINE void mix_run(BytePanels values, std::size_t frame, const std::int8_t* weights,
                           float step, std::size_t first, float* output) {
    typename V::Ints sums[vectors] = {};
    EARFUL_UNROLL
    for (std::size_t t = 0; t < narrow_run; t += 4) {
        const std::int8_t* row = values.panel(frame + t / panel_width * panel_width) +
                                 t % panel_width * values.head_size + 4 * first;
        const auto four = splat_four<V>(weights + t);
        EARFUL_UNROLL
        for (std::size_t v = 0; v < vectors; ++v) {
            if (v * V::lanes % 16 == 0) prefetch_after(row + v * V::lanes * 4);
            sums[v] = V::add_dot4(sums[v], four, V::load_ints(row + v * V::lanes * 4));
        }
    }
    EARFUL_UNROLL
    for (std::size_t v = 0; v < vectors; ++v) {
        float* to = output + first + v * V::lanes;
        V::store(to, V::fma(V::to_floats(widened<V>(sums[v])), V::splat(step), V::load(to)));
    }
}

template <class V>
void mix_bytes(const ByteFrames& memory, const float* weights, float* output) {
    constexpr std::size_t most_vectors = 8;
    const std::size_t size = memory.head_size;
    const BytePanels values{memory.values, size};
    for (std::size_t i = 0; i < size; ++i) output[i] = 0;
    for (std::size_t t = 0; t < memory.frames; t += narrow_run) {
        std::int8_t rounded[narrow_run];
        const float step = round_weights<V>(weights, values, t, rounded);
        for (std::size_t i = 0; i < size; i += most_vectors * V::lanes) {
            with_count<most_vectors>((size - i) / V::lanes, [&](auto vectors) {
                mix_run<V, vectors.value>(values, t, rounded, step, i, output);
            });
        }
    }
}

}  // namespace earful::simd
