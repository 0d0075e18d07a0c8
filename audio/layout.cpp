#include "audio/layout.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cctype>

namespace earful {

/// A chunk is a name, a size and a body.
struct ChunkRules {
    std::string_view magic;
    std::string_view samples_name;
    std::uint64_t first_chunk;
    std::size_t name_width;
    std::size_t size_width;
    bool is_big_endian;
    std::uint64_t alignment;
    std::uint64_t counted_header = 0;  ///< How much of the header the size includes.

    std::size_t header() const { return name_width + size_width; }
};

namespace {

constexpr std::array<ChunkRules, 7> chunked_formats{{
    {"RIFF", "data", 12, 4, 4, false, 2},
    {"RIFX", "data", 12, 4, 4, true, 2},
    {"RF64", "data", 12, 4, 4, false, 2},
    {"BW64", "data", 12, 4, 4, false, 2},
    {"riff", "data", 40, 16, 8, false, 8, 24},
    {"FORM", "SSND", 12, 4, 4, true, 2},
    {"caff", "data", 8, 4, 8, true, 1},
}};

constexpr int most_chunks = 64;
/// Writers to a pipe state a size near the largest that they can.
constexpr std::uint64_t least_placeholder = 0x7FFF0000;
/// Beyond any file, and far from overflowing.
constexpr std::uint64_t largest_size = std::uint64_t{1} << 48U;

enum FormatTag : std::uint16_t { pcm = 1, floats = 3, a_law = 6, mu_law = 7, extensible = 0xFFFE };

/// Some bytes of the source, and zeros past its end.
class Fields {
public:
    Fields(ByteSource& source, std::uint64_t offset, std::size_t count, bool big_endian)
        : bytes_(source.peek(offset, count)), whole_(bytes_.size() == count), big_(big_endian) {
        bytes_.resize(count);
    }

    bool is_whole() const { return whole_; }
    std::string name(std::size_t at = 0) const { return bytes_.substr(at, 4); }
    std::uint64_t number(std::size_t at, std::size_t size) const {
        std::uint64_t value = 0;
        for (std::size_t i = 0; i < size; ++i)
            value =
                value << 8U | static_cast<unsigned char>(bytes_[at + (big_ ? i : size - 1 - i)]);
        return std::min(value, largest_size);
    }

private:
    std::string bytes_;
    bool whole_;
    bool big_;
};

struct Chunk {
    std::string name;
    std::uint64_t body = 0;
    std::uint64_t size = 0;
    std::uint64_t next = 0;
};

std::optional<Chunk> chunk_at(ByteSource& source, std::uint64_t offset, const ChunkRules& rules) {
    const Fields fields(source, offset, rules.header(), rules.is_big_endian);
    if (!fields.is_whole()) return std::nullopt;
    const std::uint64_t stated = fields.number(rules.name_width, rules.size_width);
    const std::uint64_t size = stated - std::min(stated, rules.counted_header);
    const std::uint64_t padded = (size + rules.alignment - 1) / rules.alignment * rules.alignment;
    return Chunk{fields.name(), offset + rules.header(), size, offset + rules.header() + padded};
}

const ChunkRules* rules_at(ByteSource& source, std::uint64_t offset) {
    const auto* found =
        std::ranges::find(chunked_formats, source.peek(offset, 4), &ChunkRules::magic);
    return found == chunked_formats.end() ? nullptr : found;
}

bool is_within_reach(const ByteSource& source, std::uint64_t from, std::uint64_t to) {
    return source.seekable() ? to <= source.size() : to - from <= ByteSource::furthest_peek;
}

std::optional<RawFormat> big_endian_format(const Fields& format) {
    const std::uint64_t channels = format.number(2, 2);
    const std::uint64_t tag =
        format.number(0, 2) == extensible ? format.number(24, 4) : format.number(0, 2);
    if (channels == 0) return std::nullopt;
    const std::uint64_t bits = 8 * format.number(12, 2) / channels;
    RawFormat raw{"", static_cast<int>(format.number(4, 4)), static_cast<int>(channels)};
    if (tag == pcm) raw.encoding = bits == 8 ? "u8" : fmt::format("s{}be", bits);
    if (tag == floats) raw.encoding = fmt::format("f{}be", bits);
    if (tag == a_law || tag == mu_law) raw.encoding = tag == a_law ? "alaw" : "mulaw";
    return raw.encoding.empty() ? std::nullopt : std::optional(raw);
}

void apply_wav_format(const Fields& format, SampleChunk& samples) {
    if (samples.rules->is_big_endian) samples.big_endian = big_endian_format(format);
    samples.is_mono_wav = format.number(2, 2) == 1;
    const std::uint64_t size = samples.end - samples.start;
    const std::uint64_t bytes_a_second = format.number(8, 4);
    if (bytes_a_second > 0 && size < (samples.size_width == 4 ? least_placeholder : largest_size))
        samples.duration = static_cast<Samples>(size * sample_rate / bytes_a_second);
}

/// Sound is seldom four letters and then a size that fits.
bool is_plausible(const ByteSource& source, const SampleChunk& samples, const Chunk& chunk) {
    constexpr std::uint64_t small = 4096;  // One of these may have been cut short.
    const auto is_in_names = [](unsigned char c) {
        return c < 0x80 && (std::isalnum(c) != 0 || c == ' ' || c == '_' || c == '-');
    };
    return std::ranges::all_of(chunk.name, is_in_names) &&
           (chunk.size < small || is_within_reach(source, samples.end, chunk.body + chunk.size));
}

/// Nothing unless tags, chunks or another file start at `offset`.
std::optional<Sequel> trailer_at(ByteSource& source, const SampleChunk& samples,
                                 std::uint64_t offset) {
    std::optional<Sequel> found;
    for (int count = 0; count < most_chunks; ++count) {
        if (rules_at(source, offset) != nullptr) return Sequel{.next_file = offset};
        const auto chunk = chunk_at(source, offset, *samples.rules);
        if (!chunk) return Sequel{};
        if (!is_plausible(source, samples, *chunk)) {
            const bool is_tag = chunk->name.starts_with("ID3") || chunk->name.starts_with("TAG") ||
                                chunk->name == "APET";
            return is_tag ? Sequel{} : found;
        }
        found.emplace();
        offset = chunk->next;
    }
    return found;
}

constexpr std::string_view ebml_magic = "\x1A\x45\xDF\xA3";

/// For one with a name of four bytes. Its size follows, whose first set bit gives its own width.
std::uint64_t after_ebml_element(ByteSource& source, std::uint64_t offset) {
    const Fields size(source, offset + 4, 8, true);
    const auto first = static_cast<std::uint8_t>(size.number(0, 1) | 1U);
    const auto more = static_cast<std::size_t>(std::countl_zero(first));
    const std::uint64_t high = (first ^ std::bit_floor(first)) * (std::uint64_t{1} << (8 * more));
    return offset + 5 + more + high + size.number(1, more);
}

}  // namespace

std::string SampleChunk::size_field(std::uint64_t real_end) const {
    // FFmpeg reads a WAV of this size to its end. AIFF's sizes have a sign.
    const std::uint64_t largest_short = rules->magic == "FORM" ? 0x7FFFFFFF : 0xFFFFFFFF;
    std::uint64_t size = std::min(real_end - start, largest_size) + rules->counted_header;
    if (size_width == 4) size = std::min(size, largest_short);
    std::string field;
    for (; field.size() < size_width; size >>= 8U) field += static_cast<char>(size & 0xFFU);
    if (rules->is_big_endian) std::ranges::reverse(field);
    return field;
}

std::optional<SampleChunk> find_sample_chunk(ByteSource& source, std::uint64_t file_start) {
    const ChunkRules* rules = rules_at(source, file_start);
    if (rules == nullptr) return std::nullopt;
    std::optional<Fields> wav_format;
    std::optional<std::uint64_t> long_size_at;
    std::uint64_t offset = file_start + rules->first_chunk;
    for (int count = 0; count < most_chunks && is_within_reach(source, file_start, offset);
         ++count) {
        const auto chunk = chunk_at(source, offset, *rules);
        if (!chunk) break;
        offset = chunk->next;
        if (chunk->name == "fmt ")
            wav_format.emplace(source, chunk->body, 28, rules->is_big_endian);
        if (chunk->name == "ds64") long_size_at = chunk->body + 8;
        if (chunk->name != rules->samples_name) continue;

        const std::uint64_t size =
            long_size_at ? Fields(source, *long_size_at, 8, false).number(0, 8) : chunk->size;
        SampleChunk samples{.rules = rules,
                            .start = chunk->body,
                            .end = chunk->body + size,
                            .size_at = long_size_at.value_or(chunk->body - rules->size_width),
                            .size_width = long_size_at ? 8 : rules->size_width};
        if (wav_format) apply_wav_format(*wav_format, samples);
        return samples;
    }
    return std::nullopt;
}

Sequel what_follows(ByteSource& source, const SampleChunk& chunk) {
    // Not every writer pads the samples.
    const std::uint64_t alignment = chunk.rules->alignment;
    const std::uint64_t padding = (alignment - (chunk.end - chunk.start) % alignment) % alignment;
    auto trailer = trailer_at(source, chunk, chunk.end + padding);
    if (!trailer && padding > 0) trailer = trailer_at(source, chunk, chunk.end);
    return trailer.value_or(Sequel{.is_more_samples = true});
}

bool needs_seeking(ByteSource& source) {
    if (source.peek(0, 4) == "caff") return true;
    std::uint64_t offset = 0;
    for (int count = 0; count < most_chunks && offset < ByteSource::furthest_peek; ++count) {
        const Fields box(source, offset, 8, true);
        constexpr std::array<std::string_view, 5> padding{"ftyp", "free", "skip", "uuid", "wide"};
        if (std::ranges::count(padding, box.name(4)) == 0)
            return box.name(4) == "mdat" || (count > 0 && box.name(4) != "moov");
        offset += box.number(0, 4);
    }
    return true;
}

std::optional<std::uint64_t> file_joined_after(ByteSource& source, std::uint64_t file_start) {
    if (source.peek(file_start, 4) == ebml_magic) {
        const std::uint64_t end =
            after_ebml_element(source, after_ebml_element(source, file_start));
        return source.peek(end, 4) == ebml_magic ? std::optional(end) : std::nullopt;
    }
    if (source.peek(file_start + 4, 4) != "ftyp") return std::nullopt;
    for (std::uint64_t offset = file_start;;) {
        const Fields box(source, offset, 16, true);
        const std::uint64_t size = box.number(0, 4) == 1 ? box.number(8, 8) : box.number(0, 4);
        if (offset > file_start && box.name(4) == "ftyp") return offset;
        if (size < 8) return std::nullopt;
        offset += size;
    }
}

std::optional<Opening> opening_of(ByteSource& source, std::uint64_t file_start) {
    constexpr std::string_view flac_opening{"fLaC\0\0\0\x22", 8};
    if (source.peek(file_start, flac_opening.size()) == flac_opening)
        return Opening{std::string(flac_opening), file_start + flac_opening.size()};

    // Its four bytes alone would turn up in audio.
    if (constexpr std::size_t size = 9; source.peek(file_start, 4) == ebml_magic)
        return Opening{source.peek(file_start, size), file_start + size};

    // A page of this kind opens each of an Ogg's streams.
    constexpr std::string_view ogg_opening{"OggS\0\2", 6};
    constexpr std::size_t page_header = 27;  // Its last byte counts the lengths that follow it.
    std::uint64_t offset = file_start;
    for (int count = 0;
         count < most_chunks && source.peek(offset, ogg_opening.size()) == ogg_opening; ++count) {
        const auto lengths = Fields(source, offset + page_header - 1, 1, false).number(0, 1);
        offset += page_header;
        for (const char length : source.peek(offset, lengths))
            offset += 1U + static_cast<unsigned char>(length);
    }
    return offset > file_start ? std::optional(Opening{std::string(ogg_opening), offset})
                               : std::nullopt;
}

}  // namespace earful
