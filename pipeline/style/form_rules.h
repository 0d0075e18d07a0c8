#pragma once

#include <optional>
#include <string>
#include <vector>

#include "pipeline/style/lexemes.h"

// Each rule reads one kind of thing from `first` on, and says how to write it.
namespace earful::style {

/// Text in place of the lexemes from `first` to before `end`.
struct Change {
    Index first = 0;
    Index end = 0;
    std::string text;
};

/// With no changes, it is to stay as it was spoken.
struct Form {
    Index end = 0;
    std::vector<Change> changes{};
};

/// Whether no number goes on at `end`, so that what came before is a whole one.
bool ends_number(const Lexemes& text, Index end);
/// Whether a unit stands there, such as "minutes" or "percent".
bool is_measure(const Lexemes& text, Index index);

// In calendar_forms.cpp.
/// A day beside its month.
std::optional<Form> date_form(const Lexemes& text, Index first);
std::optional<Form> time_form(const Lexemes& text, Index first);
std::optional<Form> year_form(const Lexemes& text, Index first);

// In amount_forms.cpp.
/// A count, a share, a sum of money or a rank, or a range of them.
std::optional<Form> amount_form(const Lexemes& text, Index first);

}  // namespace earful::style
