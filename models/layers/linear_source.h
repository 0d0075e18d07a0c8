#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "models/checkpoint/checkpoint.h"
#include "models/kernels/matrix.h"

// Ways to find, combine and scale a linear layer's weights before they are packed.
namespace earful {

/// Where a linear layer's weights come from. They are read a few rows at a time, so loading never
/// holds a float copy of a matrix that will be quantised.
struct LinearSource {
    std::size_t outputs = 0;
    std::size_t inputs = 0;
    /// Fills the contiguous `rows` from output `first` on. Called from many threads at once.
    std::function<void(std::size_t first, MatrixView rows)> read;
    std::vector<float> bias;  ///< One for each output.
    /// If set, packed weights are kept there under `name`, which says all that `read` does.
    std::shared_ptr<const PackedCache> cache{};
    std::string name{};
};

/// So many bytes that `pack` makes of the weights. They come from the cache if it has this `form`.
std::shared_ptr<const std::byte> packed_once(const LinearSource& source, const std::string& form,
                                             std::size_t size,
                                             const std::function<void(std::byte*)>& pack);

enum class Bias : bool { absent, present };

/// The tensors `<name>.weight`, [outputs, inputs], and `<name>.bias`.
LinearSource linear_source(const Checkpoint& checkpoint, const std::string& name,
                           std::size_t outputs, std::size_t inputs, Bias bias = Bias::present);

/// The same for a weight of any shape that starts with the outputs, as a convolution's does.
LinearSource linear_source(const Checkpoint& checkpoint, const std::string& name,
                           const Shape& shape, Bias bias = Bias::present);
/// A weight by its whole name, with no bias.
LinearSource matrix_source(const Checkpoint& checkpoint, const std::string& name,
                           const Shape& shape);
/// `<attention>.q_proj`, `.k_proj` and `.v_proj`, each [width, width], side by side.
LinearSource query_key_value_source(const Checkpoint& checkpoint, const std::string& attention,
                                    std::size_t width, Bias bias, Bias key_bias);

// Weights in memory, which must outlive the source: an output for each row, or for each column.
LinearSource rows_source(ConstMatrixView weights);
LinearSource columns_source(ConstMatrixView weights);

/// Weights that `weight(output, input)` gives. It must stay valid for as long as the source.
template <class Weight>
LinearSource computed_source(std::vector<float> bias, std::size_t inputs, Weight weight) {
    const auto read = [weight](std::size_t first, MatrixView rows) {
        for (std::size_t r = 0; r < rows.rows(); ++r) {
            const auto row = rows.row(r);
            for (std::size_t c = 0; c < row.size(); ++c) row[c] = weight(first + r, c);
        }
    };
    return {bias.size(), inputs, read, std::move(bias)};
}

/// For inputs that are [places, channels], where the weights have [channels, places].
LinearSource channels_last(LinearSource source, std::size_t places);
/// Multiplies the outputs.
LinearSource scaled(LinearSource source, float factor);
/// A smaller layer, of those at these places.
LinearSource with_only_outputs(LinearSource source, const std::vector<std::size_t>& kept);
LinearSource with_only_inputs(LinearSource source, const std::vector<std::size_t>& kept);

/// One layer that gives the outputs of all the parts side by side.
LinearSource stacked(std::vector<LinearSource> parts);

}  // namespace earful
