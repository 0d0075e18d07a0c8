#include "pipeline/text/share_folder.h"

#include "audio/audio_reader.h"
#include "pipeline/jobs/keeping_edits.h"
#include "pipeline/transcript/formats/transcript_formats.h"
#include "support/error.h"
#include "support/fingerprint.h"
#include "support/pattern.h"
#include "support/platform/file.h"
#include "support/text.h"

namespace earful {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view made_up_start = "redacted-";
constexpr std::size_t most_deeper_files = 20'000;

/// What stands before the ending of a redaction's result, or of a backup of one. Otherwise empty.
std::string stem_of_result(const std::string& name) {
    static const Pattern ending([] {
        std::string kinds = R"(review\.tsv|wav|flac|mp4|mov|mkv|webm)";
        for (const auto& format : transcript_formats())
            kinds += fmt::format(R"(|\Q{}\E)", format.name);
        return fmt::format(R"(\.(?:{})(?:\.bak\d*)?$)", kinds);
    }());
    const std::string valid = valid_utf8(name);
    const auto found = ending.find_all(valid);
    return found.empty() ? "" : name.substr(0, name.size() - found.front().in(valid).size());
}

bool is_sound(const fs::path& path) {
    static const Pattern ending(R"(\.(?:wav|flac|mp4|mov|mkv|webm)(?:\.bak\d*)?$)");
    return ending.is_in(valid_utf8(path.string()));
}

/// Nothing unless it is a recording that states its length.
std::optional<Samples> length_of(const fs::path& path) try {
    return AudioReader(path, Observer::nobody(), Cancellation::never(), {}).stated_duration();
} catch (const Error&) {
    return std::nullopt;
}

}  // namespace

std::vector<std::string> reviewed_jobs_in(const fs::path& folder) {
    std::vector<std::string> jobs;
    std::error_code error;
    for (const auto& entry : fs::directory_iterator(folder, error)) {
        if (entry.path().string().ends_with(".review.tsv"))
            jobs.push_back(entry.path().stem().stem().string());
    }
    return jobs;
}

fs::path redacted_folder_around(const fs::path& folder) {
    if (folder.empty() || !reviewed_jobs_in(folder).empty()) return folder;
    for (fs::path above = real_path(folder); above.has_relative_path();) {
        above = above.parent_path();
        if (!reviewed_jobs_in(above).empty()) return above;
    }
    return {};
}

void warn_of_redacted_folder(const fs::path& folder, Observer& observer) {
    if (const fs::path shared = redacted_folder_around(folder); !shared.empty())
        observer.warning(shared.string() +
                         " holds redacted results, and what is now written there is not redacted; "
                         "do not share it whole");
}

// The inode of its folder keeps anyone from trying out names.
std::string made_up_stem(const fs::path& input) {
    const fs::path real = real_path(input);
    return std::string(made_up_start) +
           fingerprint_of(fmt::format("{} {}", real.string(), serial_number_of(real.parent_path())))
               .substr(10);
}

ShareFolder::ShareFolder(JobSettings settings, Contents contents, bool needs_other_name,
                         Observer& observer)
    : settings_(std::move(settings)),
      contents_(std::move(contents)),
      originals_{contents_.document.source(), contents_.recording},
      observer_(observer),
      prints_{TalkPrint(contents_.document.text()), TalkPrint(contents_.redacted_text)},
      job_(claim(originals_.front() == "-" ? "stdin" : originals_.front().stem().string())),
      other_(claim(made_up_stem(originals_.front()))) {
    if (needs_other_name) std::swap(job_, other_);
    inspect_folder();
}

void ShareFolder::inspect_folder() {
    std::error_code error;
    std::size_t deeper = 0;
    for (fs::recursive_directory_iterator
             entry(settings_.folder, fs::directory_options::skip_permission_denied, error),
         end;
         entry != end; entry.increment(error)) {
        // The folder may be someone's home. Its own files are always read.
        if (entry.depth() > 0 && ++deeper > most_deeper_files) {
            while (entry != end && entry.depth() > 0) entry.pop(error);
            if (entry == end) break;
        }
        if (entry->is_regular_file(error)) sort_out(entry->path(), entry.depth() == 0);
    }
    for (const std::string& warning : of_other_inputs_) observer_.warning(warning);
    if (deeper > most_deeper_files)
        observer_.warning(fmt::format(
            "{} has too many files in its subfolders to check; share only the new results",
            settings_.folder.string()));
    if (!strangers_.empty())
        observer_.warning(fmt::format(
            "{}{} is not known to be redacted; check before you share the folder",
            strangers_.front().string(),
            strangers_.size() > 1 ? fmt::format(", with {} other files,", strangers_.size() - 1)
                                  : ""));
}

void ShareFolder::sort_out(const fs::path& path, bool is_at_top) {
    const std::string stem = stem_of_result(path.filename().string());
    const bool is_result = is_at_top && !stem.empty();
    const bool is_ours = stem == job_->name().string();
    const bool has_review = is_result && is_there(settings_.folder / (stem + ".review.tsv"));
    if (has_review && is_original(path))
        fail(
            "{} is an earlier result, and the files beside it would keep what is now redacted; "
            "redact its source again with all the terms, or choose another folder",
            path.string());
    if (is_result && (is_ours || stem == other_->name().string())) {
        inspect(is_ours ? *job_ : *other_, path);
    } else if (is_original(path)) {
        observer_.warning(path.string() + " is an original; do not share it");
    } else if (has_review) {
        inspect_other_result(path, stem);
    } else {
        inspect_stranger(path, stem.empty() ? path.stem().string() : stem);
    }
}

bool ShareFolder::is_original(const fs::path& path) const {
    std::error_code ignored;
    return std::ranges::any_of(
        originals_, [&](const fs::path& other) { return fs::equivalent(path, other, ignored); });
}

std::unique_ptr<JobRecord> ShareFolder::claim(const std::string& stem) const {
    auto job = JobRecord::claim({originals_.front().string(), stem}, settings_);
    if (!job)
        fail("another program is redacting {}; try again when it is done",
             originals_.front().string());
    return job;
}

void ShareFolder::inspect(const JobRecord& job, const fs::path& path) {
    if (is_original(path)) {
        if (std::ranges::any_of(settings_.extensions,
                                [&](const std::string& one) { return is_original(path_of(one)); }))
            fail<UsageError>("{} is an original; choose another folder", path.string());
        return observer_.warning(path.string() + " is an original; do not share it");
    }
    const bool is_same_redaction = &job == job_.get() && job.has_same_settings();
    if (job.wrote(path)) {
        if (!is_same_redaction) outdated_.emplace_back(&job, path);
        return;
    }
    const bool has_telling_name =
        &job == other_.get() && !job.name().string().starts_with(made_up_start);
    const auto text = is_sound(path) ? std::nullopt : content_of(path);
    if (has_telling_name || (!is_same_redaction && is_page_with_sound(path)) ||
        (text ? count_secrets(*text + '\n' + said_in(*text)) > 0 : !is_same_redaction)) {
        fail(
            "{} was edited or is no redaction of this input, and may give away what is now "
            "redacted; move it out of the folder, or choose another",
            path.string());
    }
    if (text && &job == job_.get() && job.has_same_input())
        follow_removals(path, content_of(path, Deletions::left_out).value_or(""));
}

// Words that were taken out of one result by hand would stand in all the others.
void ShareFolder::follow_removals(const fs::path& path, const std::string& content) const {
    constexpr std::size_t most_shown = 8;
    const std::string name = path.filename().string();
    if (name.find(".review.tsv") != std::string::npos || name.find(".bak") != std::string::npos)
        return;
    std::vector<std::string> gone = words_taken_out(said_in(content), contents_.redacted_text);
    if (gone.empty()) return;
    if (gone.size() > most_shown) {
        gone.resize(most_shown);
        gone.emplace_back("and others");
    }
    fail(
        "{} was edited, and the other results would still hold words that were taken out of it "
        "({}); add those to the terms, or move the file out of the folder",
        path.string(), join(gone, ", "));
}

// Of another input, whose redaction may not have looked for what this one removes.
void ShareFolder::inspect_other_result(const fs::path& path, const std::string& stem) {
    const bool is_list = path.string().ends_with(".review.tsv");
    if (!is_sound(path) && !is_list) inspect_text(path, stem);
    const auto content = is_sound(path) ? std::nullopt : content_of(path);
    if (is_telling(stem) || (content && count_secrets(said_in(*content)) > 0)) {
        of_other_inputs_.push_back(fmt::format(
            "{} is of another input, and holds something that is now redacted; redact that input "
            "in the same way before you share the folder",
            path.string()));
    } else if (is_sound(path) || is_page_with_sound(path)) {
        inspect_other_sound(path, stem);
    }
}

// It says what its transcript said before any edit.
void ShareFolder::inspect_other_sound(const fs::path& path, const std::string& stem) {
    std::optional<std::string> said;
    for (const auto& format : transcript_formats()) {
        const fs::path text = settings_.folder / fmt::format("{}.{}", stem, format.name);
        if (!said && is_file(text) &&
            JobRecord::is_result(text, stem, settings_.command, settings_.records))
            said = content_of(text);
    }
    if (said && count_secrets(said_in(*said)) == 0) return;
    of_other_inputs_.push_back(fmt::format(
        "{} is of another input, and {} something that is now redacted; redact that input in the "
        "same way before you share the folder",
        path.string(), said ? "says" : "has no unedited transcript, so it may say"));
}

// It is no result. It may be an earlier one that was renamed, or converted to another format.
void ShareFolder::inspect_stranger(const fs::path& path, const std::string& stem) {
    constexpr Samples codec_padding = milliseconds(150);
    constexpr std::size_t most_opened = 200;
    strangers_.push_back(path);
    if (strangers_.size() > most_opened) return;
    if (content_of(path)) return inspect_text(path, stem);
    const Transcript* transcript = contents_.document.transcript();
    const Samples told = transcript != nullptr ? transcript->duration : 0;
    const Samples ours =
        contents_.recording.empty() ? told : length_of(contents_.recording).value_or(0);
    const auto theirs = length_of(path);
    if (ours > 0 && theirs && std::abs(ours - *theirs) <= codec_padding)
        fail(
            "{} is as long as this recording, and may give away what is now redacted; "
            "move it out of the folder, or choose another",
            path.string());
}

// Its input may be this one under another name, or in another format.
void ShareFolder::inspect_text(const fs::path& path, const std::string& stem) const {
    const std::string& ours = contents_.document.text();
    const auto content = content_of(path);
    if (!content || !may_be_same_talk(*content, ours)) return;
    const std::string said = said_in(*content);
    const std::string_view redacted = contents_.redacted_text;
    const TalkPrint theirs(said);
    if (std::ranges::none_of(prints_, [&](const TalkPrint& one) { return one.is_in(theirs); }))
        return;
    if (is_page_with_sound(path) && !is_there(settings_.folder / (stem + ".review.tsv")))
        fail(
            "{} is another copy of this talk, and holds its sound; move it out of the folder, or "
            "choose another",
            path.string());
    // What was edited out of this input is no known secret, so any word that it lacks counts.
    // Other formats have words of their own.
    const bool is_result = !stem_of_result(path.filename().string()).empty();
    if (count_secrets(stem + '\n' + said) <= count_secrets(redacted) &&
        !(is_result && has_words_beyond(said, redacted)))
        return;
    fail(
        "{} is another copy of this talk, and holds words that the redaction of {} lacks; move "
        "those "
        "files out of the folder, or choose another",
        is_result ? (path.parent_path() / stem).string() + ".*" : path.string(),
        contents_.document.source());
}

bool ShareFolder::is_telling(const std::string& stem) const {
    return !stem.starts_with(made_up_start) &&
           gives_away(stem, contents_.document, {}, contents_.secrets);
}

std::size_t ShareFolder::count_secrets(std::string_view text) const {
    return marks_for(Document(valid_utf8(text), ""),
                     {{}, contents_.secrets.terms, true, {}, contents_.secrets.people}, {})
        .size();
}

fs::path ShareFolder::path_of(std::string_view extension) const {
    return job_->output(extension);
}

std::unique_ptr<DraftFile> ShareFolder::draft(std::string_view extension) const {
    create_folder(settings_.folder);
    return job_->draft(extension);
}

void ShareFolder::start() {
    for (const auto& [job, path] : outdated_) {
        job->withdraw(path);
        const auto is_written_again = [&, &old = path](const std::string& extension) {
            return path_of(extension) == old;
        };
        if (std::ranges::none_of(settings_.extensions, is_written_again))
            observer_.warning(path.string() + " was of an earlier redaction, and has been deleted");
    }
    job_->start();
}

void ShareFolder::publish(DraftFile& draft) const {
    const fs::path& path = draft.path();
    if (job_->has_same_input() && job_->has_same_settings() && is_file(path) && !job_->wrote(path))
        return observer_.warning(
            path.string() +
            " was edited, and is left as it is; the other results may lack those edits");
    if (const auto kept = job_->publish(draft))
        observer_.warning(set_aside_warning(path, *kept) +
                          "; the new one lacks those edits, so check both before you share either");
}

}  // namespace earful
