#pragma once

#include "pipeline/style/rewriting.h"

namespace earful::style {

/// Writes English numbers, dates, times, money and titles as people do. Words that could stand for
/// two values stay words, as in "one twenty" and "two or three hundred".
Rewritten with_written_forms(const Excerpt& excerpt);

}  // namespace earful::style
