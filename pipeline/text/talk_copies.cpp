#include "pipeline/text/talk_copies.h"

#include <algorithm>
#include <map>

#include "pipeline/jobs/folder_records.h"
#include "pipeline/jobs/job_record.h"
#include "pipeline/transcript/formats/page.h"
#include "pipeline/transcript/formats/transcript_formats.h"
#include "pipeline/transcript/formats/transcript_reader.h"
#include "pipeline/transcript/wording.h"
#include "support/error.h"
#include "support/pattern.h"
#include "support/platform/file.h"
#include "support/text.h"
#include "support/text_file.h"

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
    // An export may have had replacements, and the window updates a session's files but its events.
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

std::optional<std::string> content_of(const std::filesystem::path& path, Deletions deletions) try {
    // Recordings are far too large to read for nothing. UTF-16 has zeros too, and a mark first.
    const File file(path);
    std::string start(std::min<std::uint64_t>(file.size(), 512), '\0');
    file.read_at(0, std::as_writable_bytes(std::span(start)));
    if (start.starts_with("PK\3\4") || ascii_lowercase(start).starts_with("<!doctype html"))
        return text_of_rich(read_file(path, largest_transcript_file), path.string(), deletions);
    if (start.find('\0') != std::string::npos && !start.starts_with("\xFF\xFE") &&
        !start.starts_with("\xFE\xFF"))
        return std::nullopt;
    return valid_utf8(read_text_file(path.string(), largest_transcript_file));
} catch (const Error&) {
    return std::nullopt;
}

bool is_page_with_sound(const std::filesystem::path& path) try {
    // The sound comes before the text.
    const File file(path);
    return page_holds_sound(file.bytes_at(0, std::min<std::uint64_t>(file.size(), 1U << 16U)));
} catch (const Error&) {
    return false;
}

std::string said_in(const std::string& content) try {
    return parse_document(content, "", Observer::nobody()).text();
} catch (const Error&) {
    return content;
}

bool may_be_same_talk(std::string_view content, std::string_view text) {
    constexpr std::size_t probes = 60;
    constexpr std::size_t length = 20;
    if (text.size() < probes * length) return true;
    std::size_t found = 0;
    for (std::size_t probe = 0; probe < probes; ++probe) {
        if (content.find(text.substr(probe * (text.size() / probes), length)) !=
            std::string_view::npos)
            ++found;
    }
    return 10 * found >= probes;
}

TalkPrint::TalkPrint(std::string_view text) {
    const std::vector<PlainWord> all = plain_words(text);
    for (std::size_t i = 0; i + 3 < all.size(); ++i)
        runs_.insert(all[i].form + all[i + 1].form + all[i + 2].form + all[i + 3].form);
}

bool TalkPrint::is_in(const TalkPrint& other) const {
    const auto shared =
        std::ranges::count_if(runs_, [&](const auto& run) { return other.runs_.contains(run); });
    return 8 * shared > std::ssize(runs_);
}

bool has_words_beyond(const std::string& other, std::string_view text) {
    static const Pattern apparatus(
        R"(\[[^\]]{1,80}\]|\b(?:[Ss]peaker|channel) \d+|\A# .*|(?m)^\w+: |^start\tend\t.*|(?m)^[\d.]*\t[\d.]*\t|\t\w+$)");
    std::set<std::string> known;
    for (PlainWord& word : plain_words(text)) known.insert(std::move(word.form));
    return std::ranges::any_of(plain_words(apparatus.replaced(other, [](auto) { return " "; })),
                               [&](const PlainWord& word) { return !known.contains(word.form); });
}

std::vector<std::string> words_taken_out(const std::string& edited, std::string_view text) {
    static const Pattern label(R"(\[[\p{Lu}\d ]{1,80}\])");
    const auto key_of = [](const PlainWord& word, std::string_view whole) {
        // A few common words are also names.
        constexpr std::array<std::string_view, 3> names{"Will", "May", "Can"};
        const bool is_telling = (!is_common_word(word.form) && !is_filler(word.form)) ||
                                std::ranges::count(names, word.span.in(whole)) > 0;
        return is_telling ? word.form : "";
    };
    std::map<std::string, int> left;
    for (const PlainWord& word : plain_words(edited)) ++left[key_of(word, edited)];
    const std::string plain = label.replaced(text, [](auto) { return " "; });
    std::vector<std::string> gone;
    for (const PlainWord& word : plain_words(plain)) {
        const std::string key = key_of(word, plain);
        if (!key.empty() && --left[key] == -1) gone.emplace_back(word.span.in(plain));
    }
    return gone;
}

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
