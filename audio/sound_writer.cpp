#include "audio/sound_writer.h"

#include <sndfile.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "support/error.h"

namespace earful {
namespace {

constexpr std::int64_t largest_wav_bytes = 0xFFFF'0000;
constexpr std::size_t most_flac_channels = 8;
constexpr int highest_flac_rate = 655'350;

struct Encoding {
    int subtype;
    int bits;
    bool is_float;
};

Encoding encoding_of(SampleType type) {
    constexpr std::array<Encoding, 6> encodings{{{SF_FORMAT_PCM_U8, 8, false},
                                                 {SF_FORMAT_PCM_16, 16, false},
                                                 {SF_FORMAT_PCM_24, 24, false},
                                                 {SF_FORMAT_PCM_32, 32, false},
                                                 {SF_FORMAT_FLOAT, 32, true},
                                                 {SF_FORMAT_DOUBLE, 64, true}}};
    return encodings.at(static_cast<std::size_t>(type));
}

}  // namespace

void SoundWriter::check(Container container, const SoundFormat& format, const std::string& source) {
    const int bits = encoding_of(format.type).bits;
    if (container == Container::flac &&
        (bits > 24 || format.channels > most_flac_channels || format.rate > highest_flac_rate)) {
        fail({Remedy::set(Option::audio_format, "wav")},
             "FLAC cannot hold the audio of {} exactly ({} bits, {} channels, {} Hz)", source, bits,
             format.channels, format.rate);
    }
}

SoundWriter::SoundWriter(std::unique_ptr<DraftFile> draft, Container container,
                         const SoundFormat& format, std::int64_t most_frames)
    : draft_(std::move(draft)),
      format_(format),
      room_(std::numeric_limits<std::int64_t>::max()),
      sound_(nullptr, sf_close) {
    const Encoding encoding = encoding_of(format.type);
    const std::int64_t wav_frames =
        largest_wav_bytes / (encoding.bits / 8) / static_cast<std::int64_t>(format.channels);
    SF_INFO info{};
    info.samplerate = format.rate;
    info.channels = static_cast<int>(format.channels);
    if (container == Container::flac) {
        info.format = SF_FORMAT_FLAC | (encoding.bits == 8 ? SF_FORMAT_PCM_S8 : encoding.subtype);
    } else if (most_frames > wav_frames) {
        info.format = SF_FORMAT_RF64 | encoding.subtype;
    } else {
        info.format = (format.channels > 2 ? SF_FORMAT_WAVEX : SF_FORMAT_WAV) | encoding.subtype;
        room_ = wav_frames;
    }
    sound_.reset(sf_open_fd(draft_->file().descriptor(), SFM_WRITE, &info, SF_FALSE));
    if (!sound_) fail_to_write(draft_->path());
    sf_command(sound_.get(), SFC_SET_ADD_PEAK_CHUNK, nullptr, SF_FALSE);  // It holds the date.
    sf_command(sound_.get(), SFC_UPDATE_HEADER_NOW, nullptr, 0);  // Else an empty FLAC has none.
}

void SoundWriter::write(std::span<const double> interleaved) {
    room_ -= static_cast<std::int64_t>(interleaved.size() / format_.channels);
    if (room_ < 0) {
        fail({Remedy::set(Option::audio_format, "flac")},
             "{} would pass the 4 GB that WAV can hold", draft_->path().string());
    }
    const Encoding encoding = encoding_of(format_.type);
    sf_count_t written = 0;
    if (encoding.is_float) {
        written = sf_write_double(sound_.get(), interleaved.data(), std::ssize(interleaved));
    } else {
        // The library's own scaling is by one step less than full scale, which is not exact.
        const double steps = std::ldexp(1.0, encoding.bits - 1);
        const double step = std::ldexp(1.0, 32 - encoding.bits);
        whole_.resize(interleaved.size());
        std::ranges::transform(interleaved, whole_.begin(), [&](double sample) {
            if (std::isnan(sample)) return 0;
            return static_cast<int>(std::rint(std::clamp(sample * steps, -steps, steps - 1)) *
                                    step);
        });
        written = sf_write_int(sound_.get(), whole_.data(), std::ssize(whole_));
    }
    if (written != std::ssize(interleaved)) fail_to_write(draft_->path());
}

std::unique_ptr<DraftFile> SoundWriter::finish() {
    errno = 0;
    // Closing flushes FLAC's last block, and does not report a full disk.
    if (sf_close(sound_.release()) != 0 || means_no_room(errno)) fail_to_write(draft_->path());
    return std::move(draft_);
}

}  // namespace earful
