#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

// ZIP archives in memory, as office documents are.
namespace earful {

struct ZipEntry {
    std::string name;
    std::string content;
};

/// The same entries always give the same bytes.
std::string zipped(std::span<const ZipEntry> entries);

/// Empty if it lacks that entry. Nothing if it is damaged, or has more than `limit` bytes in it.
std::optional<std::string> unzipped(std::string_view archive, std::string_view name,
                                    std::size_t limit);

}  // namespace earful
