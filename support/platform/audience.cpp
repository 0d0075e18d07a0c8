#include "support/platform/audience.h"

namespace earful {

Audience Audience::owner_only() {
    Audience audience;
    audience.has_everyone_ = false;
    return audience;
}

Audience Audience::operator&(const Audience& other) const {
    if (!has_everyone_ && !other.has_everyone_ && group_ != other.group_) return owner_only();
    Audience both = has_everyone_ ? other : *this;
    const std::vector<Fence>& more = has_everyone_ ? fences_ : other.fences_;
    both.fences_.insert(both.fences_.end(), more.begin(), more.end());
    return both;
}

}  // namespace earful
