#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "pipeline/transcript/transcript.h"

// A recogniser may take a name for a little word, whose loss listening allows. So a name that is
// deleted leaves a gap, which later commands keep silent until a name is typed there again.
namespace earful {

/// Of the timed words `before` an edit that hold a name which is `gone`, or one which the edited
/// `text` has lost at that place and keeps at another.
std::vector<Interval> times_of_names_lost(const std::vector<std::string>& gone,
                                          std::span<const Transcript::Segment> before,
                                          std::string_view text);

/// Alignment may give a word the time of a deleted name beside it. This takes those `times` back
/// from the words that were there `before`.
void uncover_places_of_names(std::span<const Interval> times,
                             std::span<const Transcript::Segment> before, Transcript& transcript);

/// Adds a gap at those of the `times` where a segment now has nothing, or only a little word.
void leave_gaps_for_names(std::vector<Interval> times, Transcript& transcript);

/// As opposed to a passage that an aligned text lacks.
bool may_be_of_a_deleted_name(const Transcript::Gap& gap);

/// Whether it may be a name, or stand for one, as no little word can.
bool fills_a_names_place(const Word& word);

/// Where an edit has put such a word, and there was none.
std::vector<Interval> places_filled_anew(std::span<const Transcript::Segment> before,
                                         std::span<const Transcript::Segment> after);

/// Takes away the gaps of deleted names at those places.
void close_filled_gaps(std::vector<Transcript::Gap>& gaps, std::vector<Interval> filled);

}  // namespace earful
