#pragma once

#include <span>
#include <string>
#include <vector>

#include "pipeline/transcript/transcript.h"

// A recogniser may take a name for a little word, whose loss listening allows. So a name that is
// deleted leaves a gap, which later commands keep silent until a name is typed there again.
namespace earful {

/// Of the timed words that hold any of those names.
std::vector<Interval> times_of_names(const std::vector<std::string>& names,
                                     const std::vector<Transcript::Segment>& segments);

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
