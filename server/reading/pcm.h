#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "audio/decoder.h"

namespace earful::server {

/// Samples of one channel from bytes that come in pieces of any size.
class PcmReader {
public:
    /// `format` is s16le, mulaw or alaw. Full scale is 1.
    std::vector<float> read(std::string_view bytes, const RawFormat& format);

private:
    std::string odd_byte_;
};

}  // namespace earful::server
