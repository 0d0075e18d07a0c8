#include "models/decoding/clip_tensors.h"

namespace earful {

NamedTensor matrix_tensor(std::string name, ConstMatrixView matrix) {
    return {std::move(name),
            {matrix.rows(), matrix.columns()},
            {matrix.flat().begin(), matrix.flat().end()}};
}

NamedTensor transposed_tensor(std::string name, ConstMatrixView matrix) {
    std::vector<float> values(matrix.rows() * matrix.columns());
    transpose(matrix, {values.data(), matrix.columns(), matrix.rows(), matrix.rows()});
    return {std::move(name), {matrix.columns(), matrix.rows()}, std::move(values)};
}

void add_cross_attention(ClipTensors& result, const KeyValueCache& source, std::size_t frames) {
    const Shape shape{source.layers(), source.shape().heads, frames, source.shape().head_size};
    auto [keys, values] = source.to_floats(frames);
    result.tensors.push_back({"cross_k", shape, std::move(keys)});
    result.tensors.push_back({"cross_v", shape, std::move(values)});
    result.attention_scale = source.shape().scale();
}

}  // namespace earful
