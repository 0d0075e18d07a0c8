#pragma once

#include "pipeline/routing/opinion.h"
#include "pipeline/transcript/transcript.h"

// In a string of digits no word makes the next likely, so models lose count of repeats.
namespace earful::routing {

/// The digits that a word stands for, in figures or by a digit's name. Empty for any other word.
std::string digits_of(const Word& word);

/// Whether routing wrote it, and so has checked how often it is said.
inline bool is_counted_digit(const Word& word) {
    return word.author && !digits_of(word).empty();
}

/// Hears each string of digits again, a few at a time. Where two hearings agree, that stands.
/// Where none do, its words get a probability that marks them as doubtful.
void check_numbers(const Inquiry& inquiry, const Passage& passage, Opinion& opinion);

/// Where each string of digits starts that has a doubtful word.
std::vector<Samples> doubtful_numbers(std::span<const Word> words);

}  // namespace earful::routing
