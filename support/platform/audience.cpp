#include "support/platform/audience.h"

namespace earful {

Audience Audience::owner_only() {
    Audience audience;
    audience.has_everyone_ = false;
    return audience;
}

Audience Audience::operator&(const Audience& other) const {
    if (has_everyone_) return other;
    return other.has_everyone_ || group_ == other.group_ ? *this : owner_only();
}

}  // namespace earful
