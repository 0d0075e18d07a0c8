#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "support/platform/file.h"

namespace earful {

/// Where a recording's bytes are: at a path, in an open file, or in memory.
struct AudioOrigin {
    // NOLINTBEGIN(google-explicit-constructor): a path is by far the usual kind.
    /// "-" is standard input.
    AudioOrigin(std::string path) : name(std::move(path)) {}
    AudioOrigin(const char* path) : name(path) {}
    AudioOrigin(const std::filesystem::path& path) : name(path.string()) {}
    // NOLINTEND(google-explicit-constructor)
    /// A regular file, which any number of readers may share.
    explicit AudioOrigin(std::shared_ptr<const File> open) : name(unnamed), file(std::move(open)) {}
    /// `held` must outlive its readers.
    static AudioOrigin in_memory(std::string_view held) {
        AudioOrigin origin(unnamed);
        origin.bytes = held;
        return origin;
    }

    static constexpr const char* unnamed = "the audio";

    std::string name;  ///< The path, or what messages call it.
    std::shared_ptr<const File> file;
    std::optional<std::string_view> bytes;
};

}  // namespace earful
