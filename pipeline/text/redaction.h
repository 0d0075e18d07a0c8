#pragma once

#include "pipeline/text/pseudonyms.h"

// A document with its marks replaced by their labels.
namespace earful {

/// That part of the text, with each mark's label in its place.
std::string redacted_text(const Document& document, std::span<const Mark> marks, TextSpan part);

/// It names `source` as its audio. Speakers' names become numbers: those that are `wanted`, where
/// they are free. The document must have times.
Transcript redacted_transcript(const Document& document, std::span<const Mark> marks,
                               const std::string& source, const SpeakerNumbers& wanted = {});

/// What to silence for each mark: its time, the nearer part of the pauses around it, and a margin.
std::vector<Interval> times_to_silence(const Document& document, std::span<const Mark> marks,
                                       Samples margin);

}  // namespace earful
