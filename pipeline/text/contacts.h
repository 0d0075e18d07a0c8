#pragma once

#include <string>
#include <vector>

#include "support/text_span.h"

// Found by their form, whether written as usual or as they are spoken. Text is valid UTF-8.
namespace earful {

/// Runs of seven digits or more, in figures or English words, other than amounts with commas.
std::vector<TextSpan> phone_numbers_in(std::string_view text);

/// "5521" for "55-21" and for "double five twenty-one".
std::string digits_of(std::string_view number);

std::vector<TextSpan> email_addresses_in(std::string_view text);

}  // namespace earful
