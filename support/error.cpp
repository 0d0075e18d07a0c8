#include "support/error.h"

#include <system_error>

namespace earful {

std::string describe_errno(int code) {
    return std::generic_category().message(code);
}

}  // namespace earful
