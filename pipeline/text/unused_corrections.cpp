#include "pipeline/text/unused_corrections.h"

#include <algorithm>
#include <array>

#include "pipeline/live/recordings.h"
#include "pipeline/text/earlier_results.h"
#include "pipeline/text/file_links.h"
#include "pipeline/text/replaced_names.h"
#include "pipeline/text/script.h"
#include "pipeline/text/talk_copies.h"
#include "pipeline/transcript/edited_names.h"
#include "pipeline/transcript/formats/live_text.h"
#include "pipeline/transcript/formats/page.h"
#include "pipeline/transcript/formats/transcript_formats.h"
#include "pipeline/transcript/formats/transcript_reader.h"
#include "pipeline/transcript/wording.h"
#include "support/error.h"
#include "support/platform/file.h"
#include "support/text.h"
#include "support/text_file.h"

namespace earful {
namespace {

bool is_older(const std::filesystem::path& path, const std::filesystem::path& other) {
    std::error_code ignored;
    return std::filesystem::last_write_time(path, ignored) <
           std::filesystem::last_write_time(other, ignored);
}

/// Whether it is an unedited result, which differs only because `source` was corrected since.
bool is_left_behind(const std::filesystem::path& path, const ResultOrigin& origin,
                    const std::filesystem::path& source) {
    if (!origin.command.empty() && !is_among(origin.command, "align export")) return true;
    // A newer one may have had replacements or corrections. A session's events are never corrected
    // for it.
    return (path.extension() == ".jsonl" || !origin.command.empty()) && is_older(path, source);
}

/// Whether `source` was exported since that JSON was last edited.
bool may_be_export_of(const std::filesystem::path& path, const std::filesystem::path& source) {
    return path.extension() == ".json" && is_older(path, source) &&
           origin_of(source).command == "export";
}

/// A word or a speaker of the document. Empty if there is none, or if `content` is another talk.
std::string first_word_missing_from(const std::string& content, const Document& document) {
    const std::string said = valid_utf8(said_in(content));
    const std::string all = said_with_speakers_in(content);
    std::vector<std::string> gone = words_taken_out(said, document.text());
    // A style writes numbers in figures. Plain text also has times, labels and a title among its
    // words.
    const std::set<std::string> speakers = document.named_speakers();
    const auto is_no_speech = [&](const std::string& word) {
        return word.front() <= '9' || word == "Speaker" || !is_named_speaker(word) ||
               all.find(word) != std::string::npos ||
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

/// The first word or speaker of another text of the talk that the document has otherwise, if only
/// in its case or punctuation. Empty if there is none.
std::string first_change_in(const std::filesystem::path& path, const Document& document) try {
    if (path.extension() == ".tsv") return "";  // Its numbers would pass for words.
    const Document other = read_document(path.string(), Observer::nobody());
    if (!may_be_same_talk(other.text(), document.text())) return "";
    const std::vector<ScriptWord> theirs = script_of(other, Observer::nobody());
    const std::vector<ScriptWord> own = script_of(document, Observer::nobody());
    // Formats leave out the label of a speaker who talks alone, and cut unspaced text elsewhere.
    std::string_view owed;
    auto next = own.begin();
    for (const ScriptWord& word : theirs) {
        for (const char letter : trim(word.text)) {
            if (owed.empty() && next != own.end()) owed = trim((next++)->text);
            if (!owed.starts_with(letter)) return std::string(trim(word.text));
            owed.remove_prefix(1);
        }
        if (!word.speaker.empty() && word.speaker != std::prev(next)->speaker &&
            (is_named_speaker(word.speaker) || !std::prev(next)->speaker.empty()))
            return word.speaker;
    }
    return next == own.end() ? "" : std::string(trim(theirs.back().text));
} catch (const Error&) {
    return "";  // It is no transcript.
}

/// A live session keeps no record of its files, though a later job may have its name. Its own JSON
/// numbers no track.
bool is_edited_result(const std::filesystem::path& path, const ResultOrigin& origin) try {
    if (!origin.is_known || !origin.command.empty() || is_live_text(path)) return false;
    return path.extension() != ".json" ||
           !is_file(std::filesystem::path(path).replace_extension(".jsonl")) ||
           read_transcript(path.string()).track > 0;
} catch (const Error&) {
    return true;  // An edit has broken it.
}

void warn_of_edit_in(const std::filesystem::path& path, Observer& observer) {
    observer.warning(
        fmt::format("{} has been edited; any corrections there are not used", path.string()));
}

bool is_readable_copy(const std::string& name) {
    return is_text_input(name) ||
           (extension_of_file(name) == ".tsv" && !name.ends_with(".review.tsv"));
}

bool is_unreadable_copy(const std::string& name) {
    return is_among(extension_of_file(name), ".ass .doc .odt .pages .rtf");
}

/// Whether it is a text of the same talk that Earful did not write so.
bool is_own_copy(const std::filesystem::path& path, const Document& document) {
    if (!is_file(path) || !origin_of(path).command.empty()) return false;
    const auto content = content_of(path);
    return content && TalkPrint(document.text()).is_in(TalkPrint(valid_utf8(said_in(*content))));
}

/// `name` is their path without an extension.
void warn_of_edited_results_called(const std::filesystem::path& name, std::string_view heard,
                                   Observer& observer) {
    const auto warn_of = [&](const std::filesystem::path& path) {
        const ResultOrigin origin = origin_of(path);
        if (!origin.command.empty()) return;
        if (is_edited_result(path, origin)) return warn_of_edit_in(path, observer);
        // One that Earful has no record of may be of another model or style, so only names tell.
        const std::string said =
            valid_utf8(said_in(content_of(path, Deletions::left_out).value_or("")));
        const std::vector<std::string> names = names_made_rarer(heard, said);
        if (!names.empty() && TalkPrint(heard).is_in(TalkPrint(said)))
            observer.warning(fmt::format(
                R"({} lacks a "{}" that is heard in the recording; any corrections there are not used)",
                path.string(), names.front()));
    };
    EarlierResults results(name.parent_path(), name.filename());
    if (const std::string replaced = name_replaced_in(results, heard); !replaced.empty())
        observer.warning(
            fmt::format(R"({}.* had "{}" replaced, but the recording is heard anew without that)",
                        name.string(), replaced));
    for (const TranscriptFormat& format : transcript_formats()) {
        const std::filesystem::path path = fmt::format("{}.{}", name.string(), format.name);
        if (is_file(path)) warn_of(path);
    }
}

}  // namespace

bool is_plain_export(const std::filesystem::path& path, const Transcript& transcript) try {
    const std::string name = job_name_of(path);
    const TranscriptFormat& format =
        find_transcript_format(path.filename().string().substr(name.size() + 1));
    const std::string content = page_without_sound(read_file(path, largest_transcript_file));
    return std::ranges::any_of(std::array{name, Presentation().title},
                               [&](const std::string& title) {
                                   return content == format.write(transcript, {.title = title});
                               });
} catch (const Error&) {
    return false;
}

bool is_live_text(const std::filesystem::path& path) try {
    const std::string events = std::filesystem::path(path).replace_extension(".jsonl").string();
    if (path.extension() != ".txt" || !is_file(events)) return false;
    LiveText live(LiveText::saved_patience);
    std::string text;
    for (const LiveEvent& event :
         parse_events(read_text_file(events, largest_transcript_file), events))
        text += live.append(event);
    const std::string saved = read_file(path, largest_transcript_file);
    return saved == text || saved == text + live.finish();
} catch (const Error&) {
    return false;
}

void warn_of_corrections_in(const std::filesystem::path& path, const Document& document,
                            Observer& observer) {
    if (!is_file(path) || real_path(path) == real_path(document.source())) return;
    const ResultOrigin origin = origin_of(path);
    if (is_left_behind(path, origin, document.source()) || is_live_text(path)) return;
    const auto content = content_of(path, Deletions::left_out);
    if (!content) return;
    const std::string missing = first_word_missing_from(*content, document);
    const bool may_be_edited = origin.command.empty() && path.extension() != ".jsonl";
    const std::string change = may_be_edited ? first_change_in(path, document) : "";
    if (!change.empty() || !missing.empty()) {
        observer.warning(
            fmt::format(R"({0} differs from {1}, as at "{2}"; any corrections in {0} are not used)",
                        path.string(), document.source(), missing.empty() ? change : missing));
    } else if (may_be_edited && document.transcript() != nullptr &&
               is_edited_result(path, origin) && !may_be_export_of(path, document.source()) &&
               !is_plain_export(path, *document.transcript())) {
        warn_of_edit_in(path, observer);
    }
}

void warn_of_edited_results_beside(const std::filesystem::path& recording, std::string_view heard,
                                   Observer& observer) {
    const std::filesystem::path own = std::filesystem::path(recording).replace_extension();
    std::vector<std::filesystem::path> names = other_names_of_session(own);
    names.push_back(own);
    if (recording != own) names.push_back(recording);  // As a batch names one of two of a stem.
    for (const std::filesystem::path& name : names)
        warn_of_edited_results_called(name, heard, observer);
}

void warn_of_edited_results_of(const std::filesystem::path& recording, std::string_view heard,
                               Observer& observer) {
    warn_of_edited_results_beside(recording, heard, observer);
    const std::filesystem::path beside = real_path(recording).parent_path();
    for (const std::filesystem::path& name : noted_results_of(recording)) {
        if (name.parent_path() != beside) warn_of_edited_results_called(name, heard, observer);
    }
}

const CorrectionsBeside::Listing& CorrectionsBeside::listing_of(
    const std::filesystem::path& folder) {
    const auto [found, is_new] = listings_.try_emplace(folder);
    if (!is_new) return found->second;
    std::error_code error;
    for (std::size_t seen = 0;
         const auto& entry : std::filesystem::directory_iterator(folder / ".", error)) {
        if (++seen > most_listed_) break;
        const std::string name = entry.path().filename().string();
        if (!is_readable_copy(name) && !is_unreadable_copy(name)) continue;
        for (std::size_t start = 0; start < name.rfind('.'); ++start) {
            if (start == 0 ||
                std::string_view(" _-.(").find(name[start - 1]) != std::string_view::npos)
                found->second.emplace(name.substr(start), name);
        }
    }
    return found->second;
}

std::set<std::string> CorrectionsBeside::names_with(const std::string& stem,
                                                    const std::filesystem::path& folder) {
    constexpr std::size_t shortest_in_a_word = 4;
    const Listing& listing = listing_of(folder);
    std::set<std::string> names;
    for (const TranscriptFormat& format : transcript_formats())
        names.insert(fmt::format("{}.{}", stem, format.name));
    for (auto one = listing.upper_bound(stem); one != listing.end() && one->first.starts_with(stem);
         ++one) {
        const char next = one->first[stem.size()];
        if (stem.size() >= shortest_in_a_word || next < 'a' || next > 'z')
            names.insert(one->second);
    }
    return names;
}

void CorrectionsBeside::warn_of_any(const Document& document, Observer& observer,
                                    const Transcript* unsaved) {
    if (!is_file(document.source())) return;
    const std::filesystem::path source = document.source();
    warn_of_changed_text(source, observer);
    const std::string stem = job_name_of(source);
    for (const std::string& name : names_with(stem, source.parent_path())) {
        const std::filesystem::path path = source.parent_path() / name;
        const bool has_its_stem = job_name_of(path) == stem;
        if (is_unreadable_copy(name)) {
            // One that has a transcript of its own is of that talk.
            if (has_its_stem || !is_file(std::filesystem::path(path).replace_extension(".json")))
                observer.warning(path.string() +
                                 " is in a format that is not read, so any corrections there are "
                                 "not used; save it as .docx or .srt");
        } else if ((has_its_stem || is_own_copy(path, document)) &&
                   (unsaved == nullptr || !is_plain_export(path, *unsaved))) {
            warn_of_corrections_in(path, document, observer);
        }
    }
}

}  // namespace earful
