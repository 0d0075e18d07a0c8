#include "audio/page_sound.h"

extern "C" {
#include <libavutil/base64.h>
}

#include "audio/encoder.h"
#include "audio/mix.h"
#include "support/error.h"

namespace earful {
namespace {

constexpr int longest_page_hours = 12;  // Browsers take no address over 512 MB.

std::string in_base64(const std::vector<std::uint8_t>& bytes) {
    std::string text(AV_BASE64_SIZE(bytes.size()), '\0');
    av_base64_encode(text.data(), static_cast<int>(text.size()), bytes.data(),
                     static_cast<int>(bytes.size()));
    text.pop_back();
    return text;
}

}  // namespace

std::string page_sound(std::span<const std::filesystem::path> files, std::size_t track,
                       std::span<const Interval> audible, const Cancellation& cancellation) {
    if (audible.back().end > milliseconds(3'600'000) * longest_page_hours)
        fail("a page holds at most {} hours of sound; write it without the recording",
             longest_page_hours);
    // At a constant rate, a browser finds any moment exactly.
    const auto encoder =
        AudioEncoder::open({.codec = "libmp3lame", .rate = sample_rate, .bits_a_second = 32'000});
    if (!encoder)
        fail("this FFmpeg cannot write MP3, which a page needs; install one with libmp3lame");
    std::vector<std::uint8_t> bytes;
    const auto keep = [&](AVPacket& packet) {
        bytes.insert(bytes.end(), packet.data, packet.data + packet.size);
    };
    // The codec delays its sound, and bare frames cannot say so.
    const Interval kept{encoder->codec().initial_padding, audible.back().end};
    Samples position = 0;
    std::vector<float> block;
    mix_files(files, track, cancellation, [&](std::span<const float> samples) {
        block.clear();
        for (const float sample : samples) {
            while (audible.size() > 1 && audible.front().end <= position)
                audible = audible.subspan(1);
            if (position >= kept.start && position < kept.end)
                block.push_back(position >= audible.front().start ? sample : 0);
            ++position;
        }
        encoder->push(block, keep);
    });
    encoder->finish(keep);
    return in_base64(bytes);
}

}  // namespace earful
