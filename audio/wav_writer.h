#pragma once

#include <memory>
#include <span>

#include "support/clock.h"
#include "support/platform/file.h"

struct sf_private_tag;

namespace earful {

/// Writes 16 kHz mono as 16-bit WAV. The file is whole after every call, so a program that is
/// killed leaves one that opens.
class WavWriter {
public:
    /// WAV's sizes have 32 bits.
    static constexpr Samples longest = Samples{36} * 3600 * sample_rate;

    /// Throws Error, as does `write`.
    explicit WavWriter(File file);

    void write(std::span<const float> samples);
    /// It takes no time, and on most disks no space. `length` is above zero.
    void write_silence(Samples length);
    Samples length() const { return length_; }

private:
    [[noreturn]] void fail_to_write() const;

    File file_;
    std::unique_ptr<sf_private_tag, int (*)(sf_private_tag*)> sound_;
    Samples length_ = 0;
};

}  // namespace earful
