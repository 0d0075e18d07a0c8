#pragma once

#include <filesystem>
#include <span>

#include "pipeline/text/marks.h"

// A folder is shared whole, so what went from one of its inputs goes from later ones too. Hold the
// folder's `Pseudonyms` during these calls, which keeps other runs out. Both throw Error.
namespace earful {

/// Adds to `marks` what went from the folder's other inputs, and to the request's `other_names`
/// whatever of it a document's file name holds.
void carry_over_removals(const std::filesystem::path& folder, std::span<const Document> documents,
                         std::span<std::vector<Mark>> marks, RedactionRequest& request);

/// Stores fingerprints of what goes from one input. Call it before its results are published.
void remember_removals(const std::filesystem::path& folder, const Document& document,
                       std::span<const Mark> marks, const RedactionRequest& request);

}  // namespace earful
