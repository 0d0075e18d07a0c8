#pragma once

#include <string>

#include "support/text.h"

namespace earful {

/// "system: ", or nothing for no speaker.
inline std::string speaker_label(const std::string& speaker) {
    return speaker.empty() ? "" : single_line(speaker) + ": ";
}

}  // namespace earful
