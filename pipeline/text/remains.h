#pragma once

#include <span>
#include <vector>

#include "pipeline/text/marks.h"

// A word's times may be wrong, so its silence is heard again, to find what is left of it.
// `silences` are in order and apart, and the results are marks in the `heard` text.
namespace earful {

/// A word that is heard this near to a silence may be the rest of what lay there.
inline constexpr Samples beside_silence = milliseconds(400);

/// With enough on either side for a recogniser to make out what is left of a word.
std::vector<Interval> with_context(std::vector<Interval> silences);

/// The words beside them that are a word of one of the `secrets`, or sound like a piece of one, but
/// for those that the transcript keeps there.
std::vector<Mark> remains_beside(std::span<const Interval> silences,
                                 std::span<const std::string> secrets, const Document& written,
                                 std::span<const Mark> marks, const Document& heard);

/// The words beside them that stand for no word that the transcript keeps. A syllable that is cut
/// off is heard as any word.
std::vector<Mark> strays_beside(std::span<const Interval> silences, const Document& written,
                                std::span<const Mark> marks, const Document& heard);

}  // namespace earful
