#pragma once

#include <optional>
#include <string>
#include <vector>

#include "pipeline/speakers/options.h"
#include "pipeline/style/term_list.h"
#include "support/platform/audience.h"

namespace earful::cli {

/// A value that names a file stands for that file's contents. Throws Error.
std::vector<std::string> term_lists(const std::vector<std::string>& typed);

/// Of the values of --replace. Throws UsageError for an entry without an arrow.
std::vector<Replacement> replacements_in(const std::vector<std::string>& typed);

/// Of those values that name files, whose words a result may hold.
Audience audience_of_lists(const std::vector<std::string>& typed);

/// Of the hints and the known voices, whose names a transcript may hold.
Audience audience_of_names(const std::vector<std::string>& hints,
                           const std::optional<SpeakerOptions>& speakers);

}  // namespace earful::cli
