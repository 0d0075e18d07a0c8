#include "support/fingerprint.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>

#include "support/file.h"

namespace earful {

std::string fingerprint_of(std::string_view bytes) {
    std::uint64_t hash = 0xCBF29CE484222325;  // FNV-1a
    for (const char byte : bytes) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001B3;
    return fmt::format("{:016x}", hash);
}

std::string fingerprint_of_file(const std::filesystem::path& path) {
    constexpr std::uint64_t places = 8;
    constexpr std::uint64_t sample_bytes = 4096;
    const File file(path, O_RDONLY);
    struct stat status {};
    ::fstat(file.descriptor(), &status);
    const auto size = static_cast<std::uint64_t>(status.st_size);
    std::string all = fmt::format("{} {}.{}", size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
    std::string sample(std::min(size, sample_bytes), '\0');
    for (std::uint64_t place = 0; place <= places; ++place) {
        file.read_at((size - sample.size()) * place / places,
                     std::as_writable_bytes(std::span(sample)));
        all += sample;
    }
    return fingerprint_of(all);
}

}  // namespace earful
