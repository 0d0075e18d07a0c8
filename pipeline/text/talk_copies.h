#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "pipeline/text/rich_text.h"

// Comparing a file in a folder with a talk, whatever its format.
namespace earful {

/// Nothing if it cannot be read as text.
std::optional<std::string> content_of(const std::filesystem::path& path,
                                      Deletions deletions = Deletions::kept);

bool is_page_with_sound(const std::filesystem::path& path);

/// The words of a transcript in any format: times and markup can part the words of a phrase, and
/// JSON can escape their letters.
std::string said_in(const std::string& content);

/// The same, and then the names of its speakers.
std::string said_with_speakers_in(const std::string& content);

/// A quick look for some of the phrases of `text`, since a folder may hold thousands of talks.
bool may_be_same_talk(std::string_view content, std::string_view text);

/// Recognises other texts of one talk by its runs of four words. Different talks share a few in a
/// hundred.
class TalkPrint {
public:
    explicit TalkPrint(std::string_view text);
    bool is_in(const TalkPrint& other) const;

private:
    std::set<std::string> runs_;
};

/// Whether `other` has any word that `text` lacks. Labels, times and headings do not count.
bool has_words_beyond(const std::string& other, std::string_view text);

/// The telling words that `edited` has less often than `text`, each once, as `text` spells them.
std::vector<std::string> words_taken_out(const std::string& edited, std::string_view text);

}  // namespace earful
