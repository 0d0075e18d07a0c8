#include "features/cmvn.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <string>

#include "support/error.h"
#include "support/platform/file.h"

namespace earful {
namespace {

/// Binary marker, "DM ", then rows and columns, each as a width byte and a little-endian int32.
std::string matrix_header(std::size_t rows, std::size_t columns) {
    std::string header("\0BDM ", 5);
    for (const std::size_t size : {rows, columns}) {
        header += '\4';
        for (unsigned shift = 0; shift < 32; shift += 8) header += static_cast<char>(size >> shift);
    }
    return header;
}

}  // namespace

Cmvn::Cmvn(const std::filesystem::path& path, std::size_t bins) {
    const std::string bytes = read_file(path, 1U << 20U);
    const std::string header = matrix_header(2, bins + 1);
    std::vector<double> statistics(2 * (bins + 1));  // Sums and the count; then sums of squares.
    const std::size_t payload = statistics.size() * sizeof(double);
    if (bytes.starts_with(header) && bytes.size() == header.size() + payload) {
        std::memcpy(statistics.data(), &bytes[header.size()], payload);
    }
    const double count = statistics[bins];
    const auto finite = [](double value) { return std::isfinite(value); };
    if (count < 1 || !std::ranges::all_of(statistics, finite)) {
        fail("{} is not Kaldi CMVN statistics for {} bins; replace it with a whole copy",
             path.string(), bins);
    }
    for (std::size_t bin = 0; bin < bins; ++bin) {
        const double mean = statistics[bin] / count;
        const double variance = statistics[bins + 1 + bin] / count - mean * mean;
        means_.push_back(static_cast<float>(mean));
        inverse_deviations_.push_back(static_cast<float>(1 / std::sqrt(std::max(variance, 1e-20))));
    }
}

void Cmvn::apply(std::span<float> frames) const {
    for (; !frames.empty(); frames = frames.subspan(means_.size())) {
        for (std::size_t bin = 0; bin < means_.size(); ++bin) {
            frames[bin] = (frames[bin] - means_[bin]) * inverse_deviations_[bin];
        }
    }
}

}  // namespace earful
