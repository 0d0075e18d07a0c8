#pragma once

#include "pipeline/style/rewriting.h"

// What an editor takes out of English speech. The words that stay keep their times.
namespace earful::style {

/// Without "um" and its like. "Uh-huh" and "mhm" are answers, and stay.
Rewritten without_fillers(const Excerpt& excerpt);
/// Without false starts such as "I I", "in the in the" and "wh- what". Numbers and names stay.
Rewritten without_stutters(const Excerpt& excerpt);

}  // namespace earful::style
