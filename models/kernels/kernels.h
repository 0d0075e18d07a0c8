#pragma once

#include <cstddef>
#include <cstdint>

// The inner loops, as a table per instruction set. They take raw pointers: files compiled for a
// newer CPU must not instantiate library templates, or the linker could hand their copy to code
// that runs on an older one. Everything here is single-threaded and allocates nothing.

namespace earful {

/// Values along a row that share one int8 scale, so that an outlier costs only its neighbours.
inline constexpr std::size_t quantisation_group = 128;
/// Values along a row that `Sums::narrow` adds up before widening.
inline constexpr std::size_t narrow_run = 32;
/// Output columns that lie side by side in packed weights, and frames in a block of half keys.
inline constexpr std::size_t panel_width = 16;
/// Packed weights are padded with zero columns to a multiple of this.
inline constexpr std::size_t column_tile = 64;
/// The inner dimension of packed weights is padded with zeros to a multiple of this.
inline constexpr std::size_t depth_step = 16;
/// Attention kernels take head sizes that are multiples of `depth_step`, up to this.
inline constexpr std::size_t largest_head = 128;
/// The most queries in one `TiledAttention`.
inline constexpr std::size_t query_tile = 64;

enum class Activation : std::uint8_t { none, relu, gelu, silu, sigmoid };

/// An IEEE binary16 value.
using Half = std::uint16_t;

/// Both are rounded to [-127, 127], with a scale for each group. The CPU multiplies unsigned bytes
/// by signed ones, so one of them then has 128 added, and the other's offsets undo that.
enum class Operand : std::uint8_t { inputs, weights };

enum class Sums : std::uint8_t {
    /// 32 bits throughout. Inputs are unsigned, and weights have an offset for each group.
    wide,
    /// 16 bits within a run, which the scales keep from overflowing. Weights are unsigned, and
    /// inputs have an offset for each run.
    narrow,
    /// As `wide`, on a CPU that multiplies two signed bytes: nothing is added, and offsets are 0.
    plain,
};

struct QuantisedRows {
    std::int8_t* values;  ///< [rows, depth]
    float* scales;        ///< [rows, groups]
    /// [rows, groups or runs]. They cancel what the other side gains by being unsigned: for the
    /// signed side of a plain product, they are -128 times the values' sum.
    std::int32_t* offsets;
};

/// Quantised weights, with a panel's columns side by side.
struct WeightPanels {
    const std::int8_t* values;    ///< [panels, depth / 4, panel_width, 4]
    const float* scales;          ///< [panels, groups, panel_width]
    const std::int32_t* offsets;  ///< As the scales. Null for narrow sums, unless coarse.
};

/// output (+)= activation(input * weights + bias)
struct Product {
    std::size_t rows;
    std::size_t columns;
    std::size_t depth;  ///< A multiple of `depth_step`.
    const float* bias;  ///< Padded like the weights.
    Activation activation;
    bool accumulate;
    float* output;
    std::size_t output_stride;
};

/// Queries of one head against contiguous float keys and values. `output` may be `queries`.
struct TiledAttention {
    const float* queries;
    std::size_t query_stride;
    std::size_t query_count;
    const float* keys;    ///< [frames, head_size]
    const float* values;  ///< [frames, head_size]
    std::size_t frames;
    std::size_t head_size;
    float scale;
    float* output;
    std::size_t output_stride;
};

/// One query of one head against half-precision keys and values.
struct HalfAttention {
    const float* query;
    const Half* keys;    ///< [frames / panel_width, head_size, panel_width], whole blocks
    const Half* values;  ///< [frames, head_size]
    std::size_t frames;
    std::size_t head_size;
    float scale;
    float* weights;  ///< Receives the softmax; has room for whole blocks.
    float* output;
};

/// One head's keys and values, rounded to bytes with a scale for each frame. Each is a row of
/// panels, which hold the bytes of `panel_width` frames and then their scales. A panel of keys is
/// [head_size / 4, panel_width, 4], and one of values [panel_width / 4, head_size, 4]. There are
/// whole runs of `narrow_run` frames, and the scales of those beyond `frames` are finite.
struct ByteFrames {
    const std::int8_t* keys;
    const std::int8_t* values;
    std::size_t frames;
    std::size_t head_size;
};

/// Any number of queries of one head. `output` may be `queries`.
struct QueryRows {
    const float* queries;
    std::size_t query_stride;
    std::size_t count;
    float scale;
    float* output;
    std::size_t output_stride;
};

/// What makes attention relative: score(i, j) = (q[i] + u) . k[j] + (q[i] + v) . P[first - i + j]
struct RelativeTerms {
    const float* content_bias;     ///< u
    const float* position_bias;    ///< v
    const std::int8_t* distances;  ///< P, stored as keys are, in whole panels.
    std::size_t first_distance;
    float* scratch;  ///< `relative_scratch_rows` rows of `relative_scratch_stride`.
};
inline constexpr std::size_t relative_tile_rows = 6;
inline constexpr std::size_t relative_scratch_rows = 2 * relative_tile_rows + 1;
[[gnu::always_inline]] constexpr std::size_t relative_scratch_stride(std::size_t frames) {
    return (frames / narrow_run + 3) * narrow_run;
}

/// Attention over `ByteFrames`, which must come from the same table's `store`.
struct ByteKernels {
    int key_offset;  ///< What is added to a key's bytes.
    void (*store)(const float* key, const float* value, std::size_t head_size, std::size_t frame,
                  std::int8_t* keys, std::int8_t* values);
    /// In these two, no query's result depends on the others.
    void (*attend)(const ByteFrames& memory, const QueryRows& rows);
    void (*attend_relative)(const ByteFrames& memory, const QueryRows& rows,
                            const RelativeTerms& terms);
    /// One query's softmax, followed by zeros to the end of its last run.
    void (*weigh)(const ByteFrames& memory, const float* query, float scale, float* weights);
    /// The sum of the values, by weights from `weigh`.
    void (*mix)(const ByteFrames& memory, const float* weights, float* output);
};

void read_byte_frame(const ByteFrames& memory, int key_offset, std::size_t frame, float* key,
                     float* value);

/// The rows of one tile, or fewer.
struct FloatRows {
    const float* values;
    std::size_t rows;
    std::size_t columns;
    std::size_t stride;
};

/// A faster int8 product, with fewer bits or fewer scales. It makes up for that by rotating the
/// values first, which spreads an outlier over many. Both sides have an offset for each group.
struct CoarseKernels {
    std::size_t rotated;    ///< Values that are rotated together. The depth must be a multiple.
    std::size_t group;      ///< Values that share a scale.
    std::size_t tile_rows;  ///< Quantised rows lie [tiles, groups, tile_rows].
    void (*quantise)(const FloatRows& rows, Operand operand, QuantisedRows tile);
    void (*multiply)(const Product& product, QuantisedRows input, WeightPanels weights);
};

enum class Arithmetic : std::uint8_t { int8, f32 };
/// In floats.
inline constexpr std::size_t bare_loop_scratch = 4096;

struct Kernels {
    const char* name;
    Sums sums;

    /// Quantises `count` values into one row, padded with zeros to a multiple of `depth_step`.
    void (*quantise)(const float* values, std::size_t count, Operand operand, QuantisedRows row);
    /// No element of the output depends on the other rows or columns in the call.
    void (*multiply_int8)(const Product& product, QuantisedRows input, WeightPanels weights);
    const CoarseKernels* coarse;  ///< Null where it would be no faster.
    /// `input` is [rows, depth]; `weights` is [panels, depth, panel_width]. As independent.
    void (*multiply_f32)(const Product& product, const float* input, const float* weights);

    void (*attend_tiled)(const TiledAttention& attention);
    void (*attend_half)(const HalfAttention& attention);
    const ByteKernels* bytes;

    void (*activate)(Activation activation, float* values, std::size_t count);
    /// y = input * scale + shift, and then the larger of y and `slope` times y: a norm and a ReLU.
    void (*rectify)(const float* input, const float* scale, const float* shift, float slope,
                    float* output, std::size_t count);
    void (*layer_norm)(const float* input, const float* gain, const float* bias, float epsilon,
                       float* output, std::size_t count);
    void (*rms_norm)(const float* input, const float* gain, float epsilon, float* output,
                     std::size_t count);
    void (*softmax)(float* values, std::size_t count);
    float (*maximum)(const float* values, std::size_t count);
    /// The sum of exp(value - shift).
    float (*sum_exp)(const float* values, std::size_t count, float shift);
    void (*to_half)(const float* input, Half* output, std::size_t count);
    void (*from_half)(const Half* input, float* output, std::size_t count);
    /// output[t, c] += sum over k of taps[k, c] * input[t + k, c]. `taps` is [length, channels] and
    /// `output` [frames, channels]. No frame's result depends on the others in the call.
    void (*add_filtered)(const float* input, const float* taps, std::size_t length,
                         std::size_t channels, std::size_t frames, float* output);

    /// The products' innermost loop alone, on zeros in `scratch`, for measuring the CPU's limit.
    /// Returns how many multiply-adds it did. The plain table has none.
    std::size_t (*run_bare_loop)(Arithmetic kind, std::size_t rounds, float* scratch);
};

/// Plain C++: runs anywhere, and is the twin that the other tables are tested against.
extern const Kernels scalar_kernels;
extern const ByteKernels scalar_byte_kernels;
#if defined(__x86_64__)
extern const Kernels avx2_kernels;
extern const Kernels avx_vnni_kernels;
extern const Kernels avx512_kernels;
#elif defined(__aarch64__)
extern const Kernels neon_kernels;
#endif

}  // namespace earful
