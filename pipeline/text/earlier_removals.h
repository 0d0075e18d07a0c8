#pragma once

#include <filesystem>
#include <span>

#include "pipeline/text/marks.h"

// A folder is shared whole, so what once went from its results goes from all later ones. Hold the
// folder's `Pseudonyms` during these calls, which keeps other runs out. They throw Error.
namespace earful {

/// Adds to `marks` what went before, and to the request's `other_names` whatever of it a document's
/// file name holds. Returns whether it added a mark.
bool carry_over_removals(const std::filesystem::path& folder, std::span<const Document> documents,
                         std::span<std::vector<Mark>> marks, RedactionRequest& request,
                         Observer& observer);

/// What to tell the user if it did.
inline constexpr const char* removals_carried_over =
    "words that went from earlier results in this folder, or in one above it, stay out; to have "
    "them back, redact into an empty folder elsewhere";

/// Of the recording's track that the document is of. Empty if there is no recording.
std::string fingerprint_of_sound(const Document& document, const std::filesystem::path& recording);

/// Where earlier results silenced words in that `sound`. An input may since have lost them.
std::vector<Interval> places_silenced_before(const std::filesystem::path& folder,
                                             const std::string& sound);

/// Stores fingerprints of what goes from one input, and its times in any `sound`. Call it before
/// its results are published.
void remember_removals(const std::filesystem::path& folder, const Document& document,
                       std::span<const Mark> marks, const RedactionRequest& request,
                       const std::string& sound);

}  // namespace earful
