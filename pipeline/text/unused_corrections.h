#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <set>

#include "pipeline/text/document.h"

// Corrections that a user has made in another format of a transcript.
namespace earful {

/// Whether the file is what `transcript` gives in its format with no options. The window writes
/// such files, and keeps no record of them.
bool is_plain_export(const std::filesystem::path& path, const Transcript& transcript);

/// Whether it is the text that the live session beside it saved as it was spoken.
bool is_live_text(const std::filesystem::path& path);

/// A transcript does not follow the edits of other files, so this looks at those that are named
/// after it, such as "talk.srt" and "talk (corrected).docx". It lists each folder once.
class CorrectionsBeside {
public:
    /// For one that is used once, `most_listed` keeps a huge folder from costing more than its
    /// file.
    explicit CorrectionsBeside(std::size_t most_listed = SIZE_MAX) : most_listed_(most_listed) {}

    /// Plain exports of an `unsaved` state of the document are passed over.
    void warn_of_any(const Document& document, Observer& observer,
                     const Transcript* unsaved = nullptr);

private:
    /// The names of a folder's texts, by each of their ends that starts with a word.
    using Listing = std::multimap<std::string, std::string>;

    const Listing& listing_of(const std::filesystem::path& folder);
    std::set<std::string> names_with(const std::string& stem, const std::filesystem::path& folder);

    std::size_t most_listed_;
    std::map<std::filesystem::path, Listing> listings_;
};

/// The same for one file.
void warn_of_corrections_in(const std::filesystem::path& path, const Document& document,
                            Observer& observer);

/// For a recording that was `heard` anew, whose earlier transcript may have been corrected.
void warn_of_edited_results_beside(const std::filesystem::path& recording, std::string_view heard,
                                   Observer& observer);
/// The same, and in the other folders into which it has been transcribed.
void warn_of_edited_results_of(const std::filesystem::path& recording, std::string_view heard,
                               Observer& observer);

}  // namespace earful
