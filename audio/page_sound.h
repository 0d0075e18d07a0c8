#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "support/cancellation.h"
#include "support/clock.h"

namespace earful {

/// The mix of some files as an MP3 in Base64, at 19 MB an hour. It is silent but for `audible`,
/// which are in order and apart, and it ends with those. Throws Error.
std::string page_sound(std::span<const std::filesystem::path> files, std::size_t track,
                       std::span<const Interval> audible, const Cancellation& cancellation);

}  // namespace earful
