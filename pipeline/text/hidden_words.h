#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/observer.h"

// What web pages and Word documents share about words that a reader does not see.
namespace earful {

/// Words that a document still holds, though they are struck out or deleted by a tracked change.
enum class Deletions : std::uint8_t { left_out, kept };

/// `perhaps` is for a style that depends on more than Earful reads.
enum class Struck : std::uint8_t { no, perhaps, yes };

/// Red, green and blue, each up to 255.
using Rgb = std::array<int, 3>;

/// The first in `text`, as CSS or Word writes it. Of the names, only highlighters' are known.
std::optional<Rgb> colour_in(std::string_view text);

/// Whether ink is lost in its ground. One that is not given may come from elsewhere, and is most
/// likely black ink, or white ground.
Struck judge_contrast(std::optional<Rgb> ink, std::optional<Rgb> ground);

/// The first few runs of words that a style may hide.
class DoubtfulWords {
public:
    void add(std::string_view words);
    void warn(const std::string& file, Observer& observer) const;

private:
    std::vector<std::string> quotes_;
};

}  // namespace earful
