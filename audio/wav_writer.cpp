#include "audio/wav_writer.h"

#include <sndfile.h>

#include <array>

#include "support/error.h"

namespace earful {

WavWriter::WavWriter(File file) : file_(std::move(file)), sound_(nullptr, sf_close) {
    SF_INFO format{};
    format.samplerate = sample_rate;
    format.channels = 1;
    format.format = SF_FORMAT_WAV | SF_FORMAT_PCM_16;
    sound_.reset(sf_open_fd(file_.descriptor(), SFM_WRITE, &format, SF_FALSE));
    if (!sound_) fail_to_write();
    sf_command(sound_.get(), SFC_SET_CLIPPING, nullptr, SF_TRUE);
    sf_command(sound_.get(), SFC_SET_UPDATE_HEADER_AUTO, nullptr, SF_TRUE);
}

void WavWriter::write(std::span<const float> samples) {
    if (sf_write_float(sound_.get(), samples.data(), std::ssize(samples)) != std::ssize(samples)) {
        fail_to_write();
    }
    length_ += std::ssize(samples);
}

void WavWriter::write_silence(Samples length) {
    length_ += length - 1;
    if (sf_seek(sound_.get(), length_, SEEK_SET) != length_) fail_to_write();
    write(std::array{0.0F});
}

void WavWriter::fail_to_write() const {
    fail("cannot write {}: {}; check that its disk has room", file_.path().string(),
         describe_errno(errno));
}

}  // namespace earful
