#include "app/desktop/review/transcript_file.h"

#include "pipeline/jobs/keeping_edits.h"
#include "pipeline/text/edits_since.h"
#include "pipeline/text/path_names.h"
#include "pipeline/text/replaced_names.h"
#include "pipeline/text/stray_names.h"
#include "pipeline/text/unused_corrections.h"
#include "pipeline/transcript/edited_names.h"
#include "pipeline/transcript/formats/json.h"
#include "pipeline/transcript/formats/transcript_reader.h"
#include "pipeline/transcript/wording.h"
#include "support/error.h"
#include "support/fingerprint.h"
#include "support/platform/file.h"
#include "support/text.h"
#include "support/text_file.h"

namespace earful::desktop {
namespace fs = std::filesystem;
namespace {

std::optional<fs::path> replace_file(const fs::path& path, std::string_view content,
                                     const Audience& audience, const IsUnedited& is_unedited) {
    create_folder(path.parent_path());
    DraftFile draft(path, audience);
    draft.write(content);
    return commit_keeping_edits(draft, is_unedited);
}

}  // namespace

std::optional<fs::path> write_beside(const fs::path& transcript, const TranscriptFormat& format,
                                     std::string_view content, const Audience& audience,
                                     const Transcript* earlier) {
    const fs::path path = fs::path(transcript).replace_extension(format.name);
    return replace_file(path, content, audience, [&](const std::string& /*found*/) {
        try {
            return (earlier != nullptr && is_plain_export(path, *earlier)) ||
                   is_plain_export(path, read_transcript(transcript)) || is_live_text(path);
        } catch (const Error&) {
            return false;
        }
    });
}

TranscriptFile::TranscriptFile(fs::path opened, std::string expected)
    : opened_(std::move(opened)), expected_(expected), seen_(std::move(expected)) {}

std::pair<TranscriptFile, Transcript> TranscriptFile::open(const fs::path& path) {
    std::string bytes = read_file(path, largest_transcript_file);
    TranscriptFile file(path, fingerprint_of(bytes));
    MessageList observer;
    Transcript transcript = parse_transcript(decoded_text(std::move(bytes), path), path, observer);
    if (path.extension() == ".jsonl") file.expected_ = fingerprint_of(to_json(transcript));
    // Saving could not write back all that it holds: a stray edit, or another program's keys.
    if (!observer.all.empty() ||
        (transcript.gate.empty() && file.expected_ != fingerprint_of(to_json(transcript))))
        file.expected_.clear();
    CorrectionsBeside().warn_of_any({transcript, path}, observer);
    file.warnings_ = std::move(observer.all);
    find_names_changed_in(path, transcript);
    recall_names_in_paths(transcript, path.stem());
    note_names_in_paths(transcript, path.stem());
    file.stored_ = std::make_shared<Transcript>(transcript);
    return {std::move(file), std::move(transcript)};
}

void TranscriptFile::warn_of_other_corrections(const Transcript& corrected,
                                               Observer& observer) const {
    if (has_changed())
        observer.warning(
            "the transcript's file has changed since it was opened, and this lacks those changes");
    if (stored_) CorrectionsBeside().warn_of_any({*stored_, opened_}, observer, &corrected);
}

void TranscriptFile::warn_of_names_it_lost(const Transcript& corrected, Observer& observer) const
    try {
    if (!has_changed()) return;
    const std::string theirs = text_and_speakers(read_transcript(opened_));
    const std::string ours = text_and_speakers(corrected);
    const auto names =
        names_held_in(ours, names_made_rarer(stored_ ? text_and_speakers(*stored_) : ours, theirs));
    if (names.empty()) return;
    // Edits that were restored lack the text that was opened, and so cannot tell whose name it is.
    observer.warning(fmt::format(
        R"(this {} "{}", which {} since it was opened)", stored_ ? "puts back" : "writes",
        join(names, R"(", ")"),
        stored_ ? "had been taken out of the file" : "the file lacked; that had changed"));
} catch (const Error&) {
    return;  // It is no transcript any more.
}

bool TranscriptFile::has_changed() const try {
    return !seen_.empty() && fingerprint_of(read_file(opened_, largest_transcript_file)) != seen_;
} catch (const Error&) {
    return false;
}

std::vector<fs::path> TranscriptFile::save(Transcript transcript, Observer& observer) {
    const fs::path path =
        opened_.extension() == ".jsonl" ? fs::path(opened_).replace_extension(".json") : opened_;
    const Audience audience = Audience::of(opened_);
    recall_names_in_paths(transcript, path.stem());
    note_names_in_paths(transcript, path.stem());
    const std::string title = title_for(path.stem(), transcript);
    if (is_named_for_one_gone(path.stem().string(), transcript)) {
        observer.notice("this file's name holds a name that you changed, so share an export");
    } else if (is_named_for_one_gone(transcript.source, transcript)) {
        observer.notice(
            "this file keeps its recording's path, which holds a name that you changed, so share "
            "an export");
    }
    EarlierResults earlier(real_path(path).parent_path(), path.stem());
    const std::string replaced = name_replaced_in(earlier, text_and_speakers(transcript));
    std::vector<fs::path> backups;
    // These come first, while the old transcript can still show which of them are unedited.
    // An older page loses its sound, which may hold what was deleted, and is slow to make again.
    for (const TranscriptFormat& format : transcript_formats()) {
        const fs::path beside = fs::path(path).replace_extension(format.name);
        if (path.extension() != ".json" || beside == path || !is_file(beside)) continue;
        if (format.plays_sound && is_plain_export(beside, transcript)) continue;
        if (!replaced.empty() &&
            !holds_any_of(said_with_speakers_in(content_of(beside).value_or("")), {replaced})) {
            observer.warning(fmt::format(
                R"({} is not brought up to date, since "{}" was replaced there and would come back)",
                beside.filename().string(), replaced));
            continue;
        }
        if (format.plays_sound && is_page_with_sound(beside))
            observer.notice(beside.filename().string() + " has no sound until you export it again");
        if (auto kept = write_beside(opened_, format, format.write(transcript, {.title = title}),
                                     audience, stored_.get()))
            backups.push_back(*std::move(kept));
    }
    const std::string content = to_json(transcript);
    if (auto kept = replace_file(path, content, audience,
                                 [this](const std::string& found) { return found == expected_; }))
        backups.push_back(*std::move(kept));
    opened_ = path;
    expected_ = seen_ = fingerprint_of(content);
    stored_ = std::make_shared<Transcript>(std::move(transcript));
    return backups;
}

fs::path latest_form_of(const fs::path& transcript) {
    const fs::path saved = fs::path(transcript).replace_extension(".json");
    std::error_code ignored;
    const bool is_outdated =
        transcript.extension() == ".jsonl" && is_file(saved) &&
        fs::last_write_time(saved, ignored) >= fs::last_write_time(transcript, ignored);
    return is_outdated ? fs::path(saved) : transcript;
}

bool is_transcript(const fs::path& path) {
    const fs::path name = path.extension().string().starts_with(".bak") ? path.stem() : path;
    return name.extension() == ".json" || name.extension() == ".jsonl";
}

}  // namespace earful::desktop
