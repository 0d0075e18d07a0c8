#pragma once

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace earful::test {

/// A path under tests/fixtures.
std::string fixture(const std::string& name);

/// A path under the shared folder of recordings and weights. Without that folder, this notes that
/// the test is skipped and returns nothing; in CI, it fails the test.
std::optional<std::filesystem::path> shared(const std::string& name);

/// As 16 kHz mono.
std::vector<float> read_audio(const std::filesystem::path& path);
/// The values of a float32 .npy file.
std::vector<float> read_npy(const std::filesystem::path& path);

/// Seeded, and normal with this deviation.
std::vector<float> noise(std::size_t count, unsigned seed, float deviation = 1);
std::vector<float> tone(double hertz, int rate, std::size_t count, float amplitude = 0.5F);

/// Infinite if the sizes differ or a value is not a number.
float largest_difference(std::span<const float> a, std::span<const float> b);
/// As a share of the largest magnitude in `expected`.
float relative_error(std::span<const float> actual, std::span<const float> expected);

template <class Sink>
void in_chunks(std::span<const float> samples, std::size_t chunk, Sink sink) {
    for (std::size_t first = 0; first < samples.size(); first += chunk) {
        sink(samples.subspan(first, std::min(chunk, samples.size() - first)));
    }
}

/// Deleted with this object.
class TemporaryFolder {
public:
    TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    ~TemporaryFolder();

    const std::filesystem::path& path() const { return path_; }
    std::string write(const std::string& name, std::string_view bytes) const;

private:
    std::filesystem::path path_;
};

}  // namespace earful::test
