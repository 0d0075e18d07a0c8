#pragma once

#include "support/cancellation.h"

namespace earful {

/// The two ways to end work that has no end of its own.
struct Stops {
    Cancellation drain;  ///< Take nothing new, and finish what has begun.
    Cancellation abort;  ///< Give that up too.
};

}  // namespace earful
