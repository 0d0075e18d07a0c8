#include "models/layers/linear_source.h"

#include <utility>

namespace earful {

LinearSource linear_source(const Checkpoint& checkpoint, const std::string& name,
                           std::size_t outputs, std::size_t inputs, Bias bias) {
    const auto read = [weight = checkpoint.tensor(name + ".weight", {outputs, inputs}), inputs](
                          std::size_t first, MatrixView rows) {
        weight.read(first * inputs, rows.flat());
    };
    return {outputs, inputs, read,
            bias == Bias::present ? checkpoint.read(name + ".bias", {outputs})
                                  : std::vector<float>(outputs)};
}

LinearSource convolution_source(const Checkpoint& checkpoint, const std::string& name,
                                std::size_t outputs, std::size_t channels, std::size_t taps) {
    const auto read = [weight = checkpoint.tensor(name + ".weight", {outputs, channels, taps}),
                       channels, taps](std::size_t first, MatrixView rows) {
        std::vector<float> stored(channels * taps);
        for (std::size_t r = 0; r < rows.rows(); ++r) {
            weight.read((first + r) * stored.size(), stored);
            for (std::size_t i = 0; i < stored.size(); ++i) {
                rows.row(r)[i % taps * channels + i / taps] = stored[i];
            }
        }
    };
    return {outputs, channels * taps, read, checkpoint.read(name + ".bias", {outputs})};
}

LinearSource stacked(std::vector<LinearSource> parts) {
    LinearSource whole;
    whole.inputs = parts.front().inputs;
    for (const auto& part : parts) {
        assert(part.inputs == whole.inputs);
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
