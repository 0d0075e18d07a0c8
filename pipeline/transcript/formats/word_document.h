#pragma once

#include <string>

#include "pipeline/transcript/transcript.h"

namespace earful {

/// The bytes of a .docx. Times and speakers have styles of their own, so that an editor can change
/// or select them all at once.
std::string to_docx(const Transcript& transcript, const std::string& title);

}  // namespace earful
