#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "pipeline/style/lexemes.h"

// Reads the values of English number words. Each reader starts at `first`, and takes all it can.
namespace earful::style {

struct WholeNumber {
    std::int64_t value = 0;
    Index end = 0;
    bool is_ordinal = false;
    std::int64_t scale = 1;  ///< That of its last word, such as 100 for "two hundred".
};

/// What may be counted or paid. With a scale of a million or more, that word is kept.
struct Quantity {
    std::string figures;  ///< Such as "1,200" or "3.5".
    double value = 0;     ///< Of the figures.
    Index figures_end = 0;
    Index end = 0;
    std::int64_t scale = 1;
    bool is_ordinal = false;
    bool is_decimal = false;
    /// As "a hundred" and "two and a half" are, which people write in words unless a unit follows.
    bool is_casual = false;
};

/// A run of figures with its end, such as a year or a phone number.
struct Figures {
    std::string text;
    Index end = 0;
};

bool is_figures(std::string_view form);
/// 100 for "hundred" and so on, or else zero.
std::int64_t scale_of(std::string_view form);
/// Whether it is a number or could be part of one, as "thirds" and "hundreds" could.
bool is_numeral(std::string_view form);

/// "seven", "forty two" or "twenty first".
std::optional<WholeNumber> read_below_hundred(const Lexemes& text, Index first);
std::optional<Quantity> read_quantity(const Lexemes& text, Index first);
/// The second half of a year or a time: "oh five", or 10 to 99.
std::optional<WholeNumber> read_two_digits(const Lexemes& text, Index first);
/// "nineteen eighty four" or "nineteen eighties", but not "two thousand and five".
std::optional<Figures> read_paired_year(const Lexemes& text, Index first);
/// Digits that are named one by one, with "oh", "double" and "triple". There may be none.
Figures read_digits(const Lexemes& text, Index first);

/// "22nd".
std::string ordinal_figures(std::int64_t value);

}  // namespace earful::style
