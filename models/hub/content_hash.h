#pragma once

#include <string>

#include "support/cancellation.h"
#include "support/platform/file.h"

namespace earful {

/// Whether the file has the hash that the Hub names it by: 64 digits are the SHA-256 of a large
/// file, and 40 are Git's SHA-1 of a small one.
bool has_hub_hash(const File& file, const std::string& hash, const Cancellation& cancellation);

}  // namespace earful
