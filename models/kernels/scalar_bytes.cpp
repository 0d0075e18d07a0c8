// The plain twin of the byte kernels. It rounds what it stores, and computes in floats.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "models/kernels/kernels.h"

namespace earful {
namespace {

constexpr int offset_of_keys = 128;

using Head = std::array<float, largest_head>;

/// Where a frame's bytes lie.
struct Places {
    std::size_t size;
    std::size_t frame;

    std::size_t lane() const { return frame % panel_width; }
    std::size_t panel() const { return (frame - lane()) * (size + sizeof(float)); }
    std::size_t scale() const { return panel() + panel_width * size + lane() * sizeof(float); }
    std::size_t key(std::size_t i) const {
        return panel() + i / 4 * 4 * panel_width + lane() * 4 + i % 4;
    }
    std::size_t value(std::size_t i) const {
        return panel() + lane() / 4 * 4 * size + 4 * i + lane() % 4;
    }
};

float step_for(const float* values, std::size_t count) {
    float largest = 1e-30F;
    for (std::size_t i = 0; i < count; ++i) largest = std::max(largest, std::abs(values[i]));
    return largest / 127;
}

void store(const float* key, const float* value, std::size_t size, std::size_t frame,
           std::int8_t* keys, std::int8_t* values) {
    const Places at{size, frame};
    const float key_step = step_for(key, size);
    const float value_step = step_for(value, size);
    std::memcpy(keys + at.scale(), &key_step, sizeof(float));
    std::memcpy(values + at.scale(), &value_step, sizeof(float));
    for (std::size_t i = 0; i < size; ++i) {
        keys[at.key(i)] = static_cast<std::int8_t>(std::lrint(key[i] / key_step) + offset_of_keys);
        values[at.value(i)] = static_cast<std::int8_t>(std::lrint(value[i] / value_step));
    }
}

float score(const ByteFrames& memory, std::size_t frame, const float* query, Head& value) {
    Head key{};
    read_byte_frame(memory, offset_of_keys, frame, key.data(), value.data());
    float dot = 0;
    for (std::size_t i = 0; i < memory.head_size; ++i) dot += query[i] * key[i];
    return dot;
}

void weigh(const ByteFrames& memory, const float* query, float scale, float* weights) {
    Head unused{};
    for (std::size_t t = 0; t < memory.frames; ++t)
        weights[t] = score(memory, t, query, unused) * scale;
    scalar_kernels.softmax(weights, memory.frames);
    for (std::size_t t = memory.frames; t % narrow_run != 0; ++t) weights[t] = 0;
}

void mix(const ByteFrames& memory, const float* weights, float* output) {
    Head unused{};
    Head value{};
    std::fill_n(output, memory.head_size, 0.0F);
    for (std::size_t t = 0; t < memory.frames; ++t) {
        read_byte_frame(memory, offset_of_keys, t, unused.data(), value.data());
        for (std::size_t i = 0; i < memory.head_size; ++i) output[i] += weights[t] * value[i];
    }
}

void attend(const ByteFrames& memory, const QueryRows& rows) {
    for (std::size_t q = 0; q < rows.count; ++q) {
        const float* query = rows.queries + q * rows.query_stride;
        Head value{};
        float largest = score(memory, 0, query, value);
        for (std::size_t t = 1; t < memory.frames; ++t)
            largest = std::max(largest, score(memory, t, query, value));
        Head sums{};
        float total = 0;
        for (std::size_t t = 0; t < memory.frames; ++t) {
            const float weight = std::exp((score(memory, t, query, value) - largest) * rows.scale);
            total += weight;
            for (std::size_t i = 0; i < memory.head_size; ++i) sums[i] += weight * value[i];
        }
        for (std::size_t i = 0; i < memory.head_size; ++i)
            rows.output[q * rows.output_stride + i] = sums[i] / total;
    }
}

void attend_relative(const ByteFrames& memory, const QueryRows& rows, const RelativeTerms& terms) {
    const ByteFrames distances{terms.distances, terms.distances, 0, memory.head_size};
    float* weights = terms.scratch;
    Head unused{};
    for (std::size_t q = 0; q < rows.count; ++q) {
        Head content{};
        Head position{};
        for (std::size_t i = 0; i < memory.head_size; ++i) {
            content[i] = rows.queries[q * rows.query_stride + i] + terms.content_bias[i];
            position[i] = rows.queries[q * rows.query_stride + i] + terms.position_bias[i];
        }
        for (std::size_t t = 0; t < memory.frames; ++t) {
            weights[t] = (score(memory, t, content.data(), unused) +
                          score(distances, terms.first_distance - q + t, position.data(), unused)) *
                         rows.scale;
        }
        scalar_kernels.softmax(weights, memory.frames);
        mix(memory, weights, rows.output + q * rows.output_stride);
    }
}

}  // namespace

void read_byte_frame(const ByteFrames& memory, int key_offset, std::size_t frame, float* key,
                     float* value) {
    const Places at{memory.head_size, frame};
    float key_step = 0;
    float value_step = 0;
    std::memcpy(&key_step, memory.keys + at.scale(), sizeof(float));
    std::memcpy(&value_step, memory.values + at.scale(), sizeof(float));
    for (std::size_t i = 0; i < memory.head_size; ++i) {
        const auto whole = static_cast<std::int8_t>(memory.keys[at.key(i)] - key_offset);
        key[i] = static_cast<float>(whole) * key_step;
        value[i] = static_cast<float>(memory.values[at.value(i)]) * value_step;
    }
}

constinit const ByteKernels scalar_byte_kernels{offset_of_keys,  store, attend,
                                                attend_relative, weigh, mix};

}  // namespace earful
