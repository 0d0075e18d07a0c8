#include "pipeline/text/share_folder.h"

#include <sys/stat.h>

#include "pipeline/formats/transcript_reader.h"
#include "pipeline/jobs/keeping_edits.h"
#include "pipeline/text/wording.h"
#include "support/error.h"
#include "support/fingerprint.h"
#include "support/pattern.h"
#include "support/text.h"
#include "support/text_file.h"

namespace earful {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view made_up_start = "redacted-";

/// The same for an input each time. Its folder's inode keeps anyone from trying out names.
std::string made_up_stem(const fs::path& input) {
    std::error_code ignored;
    const fs::path real = fs::weakly_canonical(fs::absolute(input, ignored), ignored);
    struct stat folder {};
    ::stat(real.parent_path().c_str(), &folder);
    return std::string(made_up_start) +
           fingerprint_of(fmt::format("{} {}", real.string(), folder.st_ino)).substr(10);
}

/// What stands before the ending of a redaction's result, or of a backup of one. Otherwise empty.
std::string stem_of_result(const std::string& name) {
    static const Pattern ending(R"(\.(?:review\.tsv|json|txt|srt|vtt|tsv|wav|flac)(?:\.bak\d*)?$)");
    const std::string valid = valid_utf8(name);
    const auto found = ending.find_all(valid);
    return found.empty() ? "" : name.substr(0, name.size() - found.front().in(valid).size());
}

bool is_sound(const fs::path& path) {
    static const Pattern ending(R"(\.(?:wav|flac)(?:\.bak\d*)?$)");
    return ending.is_in(valid_utf8(path.string()));
}

/// Nothing if it cannot be read.
std::optional<std::string> content_of(const fs::path& path) try {
    return valid_utf8(read_text_file(path, largest_transcript_file));
} catch (const Error&) {
    return std::nullopt;
}

/// Times and markup can part the words of a phrase, and JSON can escape their letters.
std::string said_in(const std::string& content) try {
    Observer silent;
    return parse_document(content, "", silent).text();
} catch (const Error&) {
    return content;
}

/// A quick look for some of the phrases of `text`, since a folder may hold thousands of talks.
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

/// Labels, times and headings do not count.
bool has_words_beyond(const std::string& other, std::string_view text) {
    static const Pattern apparatus(
        R"(\[[^\]]{1,80}\]|\b(?:speaker|channel) \d+|(?m)^\w+: |^start\tend\t.*|(?m)^[\d.]*\t[\d.]*\t|\t\w+$)");
    std::set<std::string> known;
    for (PlainWord& word : plain_words(text)) known.insert(std::move(word.form));
    return std::ranges::any_of(plain_words(apparatus.replaced(other, [](auto) { return " "; })),
                               [&](const PlainWord& word) { return !known.contains(word.form); });
}

/// Whether `other` has many of the runs of four words in `text`. Different talks share a few in a
/// hundred.
bool is_same_talk(std::string_view other, std::string_view text) {
    const auto runs_in = [](std::string_view words) {
        const std::vector<PlainWord> all = plain_words(words);
        std::set<std::string> runs;
        for (std::size_t i = 0; i + 3 < all.size(); ++i)
            runs.insert(all[i].form + all[i + 1].form + all[i + 2].form + all[i + 3].form);
        return runs;
    };
    const std::set<std::string> theirs = runs_in(other);
    const std::set<std::string> ours = runs_in(text);
    const auto shared =
        std::ranges::count_if(ours, [&](const auto& run) { return theirs.contains(run); });
    return 8 * shared > std::ssize(ours);
}

}  // namespace

ShareFolder::ShareFolder(JobSettings settings, Contents contents, bool needs_other_name,
                         Observer& observer)
    : settings_(std::move(settings)),
      contents_(std::move(contents)),
      originals_{contents_.document.source(), contents_.recording},
      observer_(observer),
      job_(claim(originals_.front() == "-" ? "stdin" : originals_.front().stem().string())),
      other_(claim(made_up_stem(originals_.front()))) {
    if (needs_other_name) std::swap(job_, other_);
    std::error_code ignored;
    for (const auto& entry : fs::directory_iterator(settings_.folder, ignored)) {
        const std::string stem = stem_of_result(entry.path().filename());
        if (stem.empty() || !entry.is_regular_file(ignored)) continue;
        if (stem == job_->name().string() || stem == other_->name().string()) {
            inspect(stem == job_->name().string() ? *job_ : *other_, entry);
        } else if (!is_sound(entry) && !entry.path().string().ends_with(".review.tsv") &&
                   !fs::equivalent(entry, originals_.front(), ignored)) {
            inspect_anothers(entry, stem);
        }
    }
}

std::unique_ptr<Job> ShareFolder::claim(const std::string& stem) const {
    auto job = Job::claim({originals_.front(), stem}, settings_);
    if (!job)
        fail("another program is redacting {}; try again when it is done",
             originals_.front().string());
    return job;
}

void ShareFolder::inspect(const Job& job, const fs::path& path) {
    std::error_code ignored;
    const auto is_it = [&](const fs::path& other) { return fs::equivalent(path, other, ignored); };
    if (std::ranges::any_of(originals_, is_it)) {
        if (std::ranges::any_of(settings_.extensions,
                                [&](const std::string& one) { return is_it(path_of(one)); }))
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
    if (has_telling_name ||
        (text ? count_secrets(*text + '\n' + said_in(*text)) > 0 : !is_same_redaction)) {
        fail(
            "{} was edited or is not known to be from this input, and may give away what is now "
            "redacted; move it out of the folder, or choose another",
            path.string());
    }
}

// Its input may be this one under another name, or in another format.
void ShareFolder::inspect_anothers(const fs::path& path, const std::string& stem) const {
    const std::string& ours = contents_.document.text();
    const auto content = content_of(path);
    if (!content || !may_be_same_talk(*content, ours)) return;
    const std::string said = said_in(*content);
    const std::string_view redacted = contents_.redacted_text;
    if (!is_same_talk(said, ours) && !is_same_talk(said, redacted)) return;
    // What was edited out of this input is no known secret, so any word that it lacks counts.
    if (count_secrets(stem + '\n' + said) <= count_secrets(redacted) &&
        !has_words_beyond(said, redacted))
        return;
    fail(
        "{}.* is another copy of this talk, and holds words that this one lacks; move those "
        "files out of the folder, or choose another",
        (settings_.folder / stem).string());
}

std::size_t ShareFolder::count_secrets(std::string_view text) const {
    return marks_for(Document(valid_utf8(text), ""), {{}, contents_.secrets.terms, true}, {})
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
    if (std::error_code ignored; job_->has_same_input() && job_->has_same_settings() &&
                                 fs::is_regular_file(path, ignored) && !job_->wrote(path))
        return observer_.warning(path.string() +
                                 " was edited, and is left as it is; the other results lack those "
                                 "edits, so add any words that you removed to the terms");
    if (const auto kept = job_->publish(draft))
        observer_.warning(set_aside_warning(path, *kept) +
                          "; the new one lacks those edits, so check both before you share either");
}

}  // namespace earful
