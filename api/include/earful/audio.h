#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>

namespace earful::v1 {

/// A recording, and which part of it to hear. What it views must last until the call returns.
struct Audio {
    /// Any audio or video file.
    struct Path {
        std::string path;
    };
    /// What such a file holds.
    struct Bytes {
        std::string_view bytes;
    };
    /// Full scale is 1.
    struct Samples {
        std::span<const float> interleaved;
        int rate = 16'000;  ///< In Hz.
        int channels = 1;
    };

    std::variant<Path, Bytes, Samples> content;
    std::string track{};          ///< A number from 1, or a language tag. Empty for the main one.
    bool split_channels = false;  ///< Gives each channel its own speaker.
    /// In seconds, for a `Transcriber` only. Times stay the recording's.
    double start = 0;
    std::optional<double> end{};
};

}  // namespace earful::v1
