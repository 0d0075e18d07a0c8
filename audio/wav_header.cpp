#include "audio/wav_header.h"

#include <fmt/core.h>

#include <algorithm>
#include <string>

namespace earful {
namespace {

constexpr int most_chunks = 64;
/// Writers to a pipe state a size near the largest that they can.
constexpr std::uint32_t least_placeholder = 0x7FFF0000;

enum FormatTag : std::uint16_t { pcm = 1, floats = 3, a_law = 6, mu_law = 7, extensible = 0xFFFE };

class Fields {
public:
    Fields(const File& file, std::uint64_t offset, std::size_t count, bool big_endian)
        : bytes_(std::min<std::uint64_t>(count, file.size() - std::min(offset, file.size())), '\0'),
          big_endian_(big_endian) {
        file.read_at(offset, std::as_writable_bytes(std::span(bytes_)));
        bytes_.resize(count);
    }

    std::string name(std::size_t at) const { return bytes_.substr(at, 4); }
    std::uint32_t number(std::size_t at, std::size_t size) const {
        std::uint32_t value = 0;
        for (std::size_t i = 0; i < size; ++i) {
            value = value << 8U |
                    static_cast<unsigned char>(bytes_[at + (big_endian_ ? i : size - 1 - i)]);
        }
        return value;
    }

private:
    std::string bytes_;
    bool big_endian_;
};

std::optional<RawFormat> big_endian_format(const Fields& format) {
    const std::uint32_t channels = format.number(2, 2);
    const std::uint32_t tag =
        format.number(0, 2) == extensible ? format.number(24, 4) : format.number(0, 2);
    if (channels == 0) return std::nullopt;
    const std::uint32_t bits = 8 * format.number(12, 2) / channels;
    RawFormat raw{"", static_cast<int>(format.number(4, 4)), static_cast<int>(channels)};
    if (tag == pcm) raw.encoding = bits == 8 ? "u8" : fmt::format("s{}be", bits);
    if (tag == floats) raw.encoding = fmt::format("f{}be", bits);
    if (tag == a_law || tag == mu_law) raw.encoding = tag == a_law ? "alaw" : "mulaw";
    return raw.encoding.empty() ? std::nullopt : std::optional(raw);
}

}  // namespace

std::optional<WavHeader> read_wav_header(const File& file) {
    const Fields start(file, 0, 12, false);
    const bool big_endian = start.name(0) == "RIFX";
    if ((!big_endian && start.name(0) != "RIFF") || start.name(8) != "WAVE") return std::nullopt;

    std::optional<Fields> format;
    std::uint64_t offset = 12;
    for (int i = 0; i < most_chunks && offset < file.size(); ++i) {
        const Fields chunk(file, offset, 8, big_endian);
        const std::uint64_t size = chunk.number(4, 4);
        offset += 8;
        if (chunk.name(0) == "fmt ") format.emplace(file, offset, 28, big_endian);
        if (chunk.name(0) == "data" && format) {
            WavHeader header{
                big_endian ? big_endian_format(*format) : std::nullopt, offset, file.size(), {}};
            if (size == 0 || size >= least_placeholder) return header;
            header.data_bytes = size;
            const std::uint32_t bytes_a_second = format->number(8, 4);
            if (offset + size > file.size() && bytes_a_second > 0) {
                header.duration = static_cast<Samples>(size * sample_rate / bytes_a_second);
            }
            return header;
        }
        offset += size + size % 2;
    }
    return std::nullopt;
}

}  // namespace earful
