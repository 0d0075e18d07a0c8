#pragma once

#include <cstdint>
#include <filesystem>
#include <mutex>
#include <span>
#include <vector>

#include "support/clock.h"
#include "support/platform/file.h"

namespace earful {

/// 16 kHz mono audio that can be read from any place while it is still being added to. The samples
/// wait in a file with no name, at 115 MB for an hour. One thread may append while others read.
class AudioStore {
public:
    /// Throws Error, as do `append` and `read`.
    explicit AudioStore(const std::filesystem::path& folder);

    void append(std::span<const float> samples);
    Samples length() const;
    /// Fills the start of `samples`, and returns how many there were.
    std::size_t read(Samples from, std::span<float> samples) const;
    /// The largest magnitude in each of so many equal parts of `time`, to the nearest 5 ms.
    std::vector<float> peaks(Interval time, std::size_t parts) const;
    float loudest() const;

private:
    File file_;
    mutable std::mutex mutex_;  ///< Guards what follows.
    Samples length_ = 0;
    std::vector<std::int16_t> peaks_;
    std::int16_t loudest_ = 0;
};

}  // namespace earful
