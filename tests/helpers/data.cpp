#include "helpers/data.h"

#include <cstring>
#include <fstream>
#include <random>

#include "audio/audio_reader.h"
#include "helpers/catch.h"
#include "support/platform/file.h"
#include "support/text.h"

namespace earful::test {
namespace fs = std::filesystem;

std::string fixture(const std::string& name) {
    return EARFUL_SOURCE_DIR "/tests/fixtures/" + name;
}

std::optional<fs::path> shared(const std::string& name) {
    const fs::path root = environment("EARFUL_SHARED").value_or(EARFUL_SOURCE_DIR "/../shared");
    if (fs::exists(root / name)) return root / name;
    if (environment("CI")) FAIL("CI needs " << root / name);
    WARN("skipped: " << root / name << " is absent");
    return std::nullopt;
}

std::vector<float> read_audio(const fs::path& path) {
    Observer silent;
    AudioReader reader(path, silent, Cancellation::never());
    std::vector<float> samples;
    for (auto block = reader.read(); !block.empty(); block = reader.read()) {
        samples.insert(samples.end(), block.begin(), block.end());
    }
    return samples;
}

std::vector<float> read_npy(const fs::path& path) {
    const std::string bytes = read_file(path, 1U << 24U);
    REQUIRE(bytes.find("'<f4'") != std::string::npos);
    const std::size_t start = bytes.find('\n', 10) + 1;
    std::vector<float> values((bytes.size() - start) / sizeof(float));
    std::memcpy(values.data(), &bytes[start], bytes.size() - start);
    return values;
}

TemporaryFolder::TemporaryFolder() {
    std::random_device random;
    do {
        path_ = fs::temp_directory_path() / ("earful-test-" + std::to_string(random()));
    } while (!fs::create_directory(path_));
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    remove_tree(path_, ignored);
}

std::string TemporaryFolder::write(const std::string& name, std::string_view bytes) const {
    std::ofstream(path_ / name, std::ios::binary) << bytes;
    return (path_ / name).string();
}

}  // namespace earful::test
