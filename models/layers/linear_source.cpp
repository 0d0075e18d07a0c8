#include "models/layers/linear_source.h"

#include <fmt/format.h>

#include <utility>

#include "support/fingerprint.h"

namespace earful {
namespace {

std::string fingerprint_of_places(const std::vector<std::size_t>& places) {
    return fingerprint_of(
        {reinterpret_cast<const char*>(places.data()), std::span(places).size_bytes()});
}

}  // namespace

std::shared_ptr<const std::byte> packed_once(const LinearSource& source, const std::string& form,
                                             std::size_t size,
                                             const std::function<void(std::byte*)>& pack) {
    const std::string name = fmt::format("{} {}", form, source.name);
    if (auto found = source.cache ? source.cache->find(name, size) : nullptr) return found;
    const auto buffer = std::make_shared<Buffer<std::byte>>(size);
    pack(buffer->data());
    if (source.cache) source.cache->keep(name, {buffer->data(), size});
    return {buffer, buffer->data()};
}

LinearSource matrix_source(const Checkpoint& checkpoint, const std::string& name,
                           const Shape& shape) {
    const Tensor& weight = checkpoint.tensor(name, shape);
    const std::size_t inputs = element_count(shape).value_or(0) / shape.front();
    const auto read = [weight, inputs](std::size_t first, MatrixView rows) {
        weight.read(first * inputs, rows.flat());
    };
    return {shape.front(),      inputs, read, std::vector<float>(shape.front()),
            checkpoint.cache(), name};
}

LinearSource linear_source(const Checkpoint& checkpoint, const std::string& name,
                           const Shape& shape, Bias bias) {
    LinearSource source = matrix_source(checkpoint, name + ".weight", shape);
    if (bias == Bias::present) source.bias = checkpoint.read(name + ".bias", {source.outputs});
    return source;
}

LinearSource linear_source(const Checkpoint& checkpoint, const std::string& name,
                           std::size_t outputs, std::size_t inputs, Bias bias) {
    return linear_source(checkpoint, name, {outputs, inputs}, bias);
}

LinearSource query_key_value_source(const Checkpoint& checkpoint, const std::string& attention,
                                    std::size_t width, Bias bias, Bias key_bias) {
    return stacked({linear_source(checkpoint, attention + ".q_proj", width, width, bias),
                    linear_source(checkpoint, attention + ".k_proj", width, width, key_bias),
                    linear_source(checkpoint, attention + ".v_proj", width, width, bias)});
}

LinearSource rows_source(ConstMatrixView weights) {
    const auto read = [weights](std::size_t first, MatrixView rows) {
        copy(weights.slice_rows(first, rows.rows()), rows);
    };
    return {weights.rows(), weights.columns(), read, std::vector<float>(weights.rows())};
}

LinearSource columns_source(ConstMatrixView weights) {
    const auto read = [weights](std::size_t first, MatrixView rows) {
        transpose(weights.slice_columns(first, rows.rows()), rows);
    };
    return {weights.columns(), weights.rows(), read, std::vector<float>(weights.columns())};
}

LinearSource channels_last(LinearSource source, std::size_t places) {
    source.name = fmt::format("channels_last({}, {})", source.name, places);
    source.read = [read = std::move(source.read), places](std::size_t first, MatrixView rows) {
        read(first, rows);
        std::vector<float> stored;
        for (std::size_t r = 0; r < rows.rows(); ++r) {
            stored.assign(rows.row(r).begin(), rows.row(r).end());
            transpose({stored, places}, {rows.row(r), stored.size() / places});
        }
    };
    return source;
}

LinearSource scaled(LinearSource source, float factor) {
    source.name = fmt::format("scaled({}, {})", source.name, factor);
    for (float& value : source.bias) value *= factor;
    source.read = [read = std::move(source.read), factor](std::size_t first, MatrixView rows) {
        read(first, rows);
        for (float& value : rows.flat()) value *= factor;
    };
    return source;
}

LinearSource with_only_outputs(LinearSource source, const std::vector<std::size_t>& kept) {
    source.name = fmt::format("outputs({}, {})", source.name, fingerprint_of_places(kept));
    source.outputs = kept.size();
    std::vector<float> bias;
    bias.reserve(kept.size());
    for (const std::size_t output : kept) bias.push_back(source.bias[output]);
    source.bias = std::move(bias);
    source.read = [read = std::move(source.read), kept](std::size_t first, MatrixView rows) {
        for (std::size_t r = 0; r < rows.rows(); ++r) read(kept[first + r], rows.slice_rows(r, 1));
    };
    return source;
}

LinearSource with_only_inputs(LinearSource source, const std::vector<std::size_t>& kept) {
    source.name = fmt::format("inputs({}, {})", source.name, fingerprint_of_places(kept));
    const std::size_t all = std::exchange(source.inputs, kept.size());
    source.read = [read = std::move(source.read), kept, all](std::size_t first, MatrixView rows) {
        std::vector<float> whole(all);
        for (std::size_t r = 0; r < rows.rows(); ++r) {
            read(first + r, {whole, all});
            std::ranges::transform(kept, rows.row(r).begin(),
                                   [&](std::size_t input) { return whole[input]; });
        }
    };
    return source;
}

LinearSource stacked(std::vector<LinearSource> parts) {
    LinearSource whole;
    whole.inputs = parts.front().inputs;
    whole.cache = parts.front().cache;
    for (const auto& part : parts) {
        assert(part.inputs == whole.inputs);
        if (part.cache != whole.cache) whole.cache = nullptr;
        whole.name += part.name + ";";
        whole.outputs += part.outputs;
        whole.bias.insert(whole.bias.end(), part.bias.begin(), part.bias.end());
    }
    whole.read = [parts = std::move(parts)](std::size_t first, MatrixView rows) {
        for (const auto& part : parts) {
            if (first >= part.outputs) {
                first -= part.outputs;
                continue;
            }
            const std::size_t count = std::min(rows.rows(), part.outputs - first);
            if (count > 0) part.read(first, rows.slice_rows(0, count));
            rows = rows.slice_rows(count, rows.rows() - count);
            first = 0;
        }
    };
    return whole;
}

}  // namespace earful
