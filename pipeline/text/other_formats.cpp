#include "pipeline/text/other_formats.h"

#include <algorithm>

#include "pipeline/jobs/folder_records.h"
#include "pipeline/jobs/job_record.h"
#include "pipeline/text/talk_copies.h"
#include "pipeline/transcript/formats/transcript_formats.h"
#include "pipeline/transcript/wording.h"
#include "support/error.h"
#include "support/platform/file.h"
#include "support/text.h"

namespace earful {
namespace {

/// Whether it is an unedited result, which differs only because `source` was corrected since.
bool is_left_behind(const std::filesystem::path& path, const std::filesystem::path& source) {
    const std::filesystem::path folder = real_path(path).parent_path();
    const auto is_result = [&](const char* command, const std::filesystem::path& records) {
        return JobRecord::is_result(path, path.stem().string(), command, records);
    };
    const auto is_kept_apart = [&](const char* command) {
        return has_records_apart(folder, command) &&
               is_result(command, records_apart_from(folder, command));
    };
    std::error_code ignored;
    // A newer export may have had replacements. A session's events are never corrected for it.
    const bool is_older = std::filesystem::last_write_time(path, ignored) <
                          std::filesystem::last_write_time(source, ignored);
    return is_result("transcribe", folder / ".earful") ||
           is_result("align", folder / ".earful/align") || is_kept_apart("redact") ||
           (is_older && (path.extension() == ".jsonl" || is_kept_apart("export")));
}

/// A word or a speaker of the document. Empty if there is none, or if `content` is another talk.
std::string first_word_missing_from(const std::string& content, const Document& document) {
    const std::string said = valid_utf8(said_in(content));
    std::vector<std::string> gone = words_taken_out(said, document.text());
    // A style writes numbers in figures. Plain text also has times, labels and a title among its
    // words.
    const std::set<std::string> speakers = document.named_speakers();
    const auto is_no_speech = [&](const std::string& word) {
        return word.front() <= '9' || word == "Speaker" || said.find(word) != std::string::npos ||
               document.source().find(word) != std::string::npos ||
               std::ranges::any_of(speakers, [&](const std::string& name) {
                   return name.find(word) != std::string::npos;
               });
    };
    std::erase_if(gone, [&](const std::string& word) {
        return is_number_word(bare_form(word)) ||
               (document.transcript() == nullptr && is_no_speech(word));
    });
    for (const std::string& speaker : speakers) {
        if (content.find(speaker) == std::string::npos && said.find(speaker) == std::string::npos)
            gone.push_back(speaker);
    }
    return !gone.empty() && (gone.size() <= 2 || may_be_same_talk(said, document.text()))
               ? gone.front()
               : "";
}

}  // namespace

void warn_of_corrections_in(const std::filesystem::path& path, const Document& document,
                            Observer& observer) {
    if (!is_file(path) || real_path(path) == real_path(document.source()) ||
        is_left_behind(path, document.source()))
        return;
    const auto content = content_of(path, Deletions::left_out);
    const std::string word = content ? first_word_missing_from(*content, document) : "";
    if (!word.empty())
        observer.warning(
            fmt::format(R"({} differs from {}, as at "{}"; any corrections there are not used)",
                        path.string(), document.source(), word));
}

void warn_of_corrections_beside(const Document& document, Observer& observer) {
    if (!is_file(document.source())) return;
    std::filesystem::path path = document.source();
    for (const TranscriptFormat& format : transcript_formats())
        warn_of_corrections_in(std::filesystem::path(path).replace_extension(format.name), document,
                               observer);
    warn_of_corrections_in(path.replace_extension(".jsonl"), document, observer);
}

}  // namespace earful
