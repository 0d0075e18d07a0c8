#include "support/fingerprint.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/platform/file.h"

namespace earful {

namespace {

constexpr std::uint64_t first_hash = 0xCBF29CE484222325;

/// FNV-1a
std::uint64_t extend(std::uint64_t hash, std::string_view bytes) {
    for (const char byte : bytes) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001B3;
    return hash;
}

}  // namespace

std::string fingerprint_of(std::string_view bytes) {
    return fmt::format("{:016x}", extend(first_hash, bytes));
}

std::string fingerprint_of_contents(const std::filesystem::path& path) {
    constexpr std::uint64_t block_bytes = 1U << 16U;
    const File file(path);
    std::uint64_t hash = first_hash;
    for (std::uint64_t at = 0, size = file.size(); at < size; at += block_bytes)
        hash = extend(hash, file.bytes_at(at, std::min(block_bytes, size - at)));
    return fmt::format("{:016x}", hash);
}

std::string fingerprint_of_file(const std::filesystem::path& path) {
    constexpr std::uint64_t places = 8;
    constexpr std::uint64_t sample_bytes = 4096;
    const File file(path);
    const std::uint64_t size = file.size();
    std::string all = file.stamp();
    const std::uint64_t count = std::min(size, sample_bytes);
    for (std::uint64_t place = 0; place <= places; ++place)
        all += file.bytes_at((size - count) * place / places, count);
    return fingerprint_of(all);
}

}  // namespace earful
