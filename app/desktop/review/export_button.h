#pragma once

#include <QPushButton>
#include <functional>

#include "pipeline/transcript/formats/transcript_formats.h"

namespace earful::desktop {

/// A button with a menu of the transcript formats.
QPushButton* make_export_button(const std::function<void(const TranscriptFormat&)>& chosen);

}  // namespace earful::desktop
