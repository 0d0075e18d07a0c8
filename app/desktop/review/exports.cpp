#include "app/desktop/review/exports.h"

#include "app/desktop/review/transcript_file.h"
#include "pipeline/jobs/keeping_edits.h"
#include "pipeline/live/recordings.h"
#include "pipeline/style/replacement_check.h"
#include "pipeline/text/edits_since.h"
#include "pipeline/text/path_names.h"
#include "pipeline/text/replaced_names.h"
#include "pipeline/text/share_folder.h"
#include "pipeline/text/stray_names.h"
#include "pipeline/text/unwritten_speech.h"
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

std::string text_to_share(Transcript transcript, const TranscriptFormat& format,
                          Presentation presentation, bool listens, Observer& observer) {
    if (format.plays_sound && listens)
        check_page_sound(transcript, presentation, Observer::nobody());
    if (is_named_for_one_gone(presentation.title, transcript))
        observer.warning(
            fmt::format("the file's own name, {}, holds a name that you changed; rename it before "
                        "you share it",
                        presentation.title));
    if (!presentation.silences.empty())
        observer.notice(fmt::format(
            "the page is silent where its text differs from the speech, first at {}",
            clock_text(to_seconds(std::max<Samples>(0, presentation.silences.front().start)))));
    return without_stray_names(std::move(transcript), format, std::move(presentation), observer);
}

bool lies_in(const fs::path& file, const fs::path& folder) {
    return real_path(file).string().starts_with((real_path(folder) / "").string());
}

/// One that holds the transcript itself either is its redaction, or cannot be shared anyway.
void refuse_redacted_folder(const fs::path& folder, const fs::path& origin) {
    if (const fs::path shared = redacted_folder_around(folder);
        !shared.empty() && !lies_in(origin, shared))
        fail(
            "{} holds a redacted copy, and this text is not redacted; open the transcript in that "
            "folder and export it, or choose another folder",
            shared.string());
}

std::ptrdiff_t count_in(std::string_view text, const std::string& name) {
    return std::ranges::count(plain_words(text), bare_form(name), &PlainWord::form);
}

Presentation presentation_of(const Transcript& stored, const fs::path& path,
                             const TranscriptFormat& format, const Cancellation& cancellation) {
    Presentation presentation{{}, path.stem(), {}, &cancellation};
    if (format.plays_sound) presentation.recordings = audio_of(stored, path);
    if (!presentation.recordings.empty() &&
        !has_its_length(stored, presentation.recordings.front()))
        presentation.recordings.clear();
    return presentation;
}

}  // namespace

void export_copy(Transcript transcript, const fs::path& origin, const fs::path& path,
                 const TranscriptFormat& format, Presentation presentation, bool listens,
                 Observer& observer) {
    refuse_redacted_folder(path.parent_path(), origin);
    recall_names_in_paths(transcript, origin.stem());
    const std::string content =
        text_to_share(std::move(transcript), format, presentation, listens, observer);
    presentation.cancellation->throw_if_requested();
    write_export(path, content, presentation.recordings, Audience::of(origin));
}

void export_beside(const fs::path& transcript, const TranscriptFormat& format,
                   const std::string& hints, CorrectionsBeside& corrections, Observer& observer,
                   const Cancellation& cancellation) {
    // A page takes so long that Review may save the transcript meanwhile.
    for (;;) {
        const std::string before = fingerprint_of_contents(transcript);
        Transcript stored = parse_transcript(read_text_file(transcript, largest_transcript_file),
                                             transcript, observer);
        corrections.warn_of_any({stored, transcript}, observer);
        warn_of_later_replacements(stored, hints, observer);
        find_names_changed_in(transcript, stored);
        recall_names_in_paths(stored, transcript.stem());
        const fs::path path = fs::path(transcript).replace_extension(format.name);
        if (path == transcript) {  // It is its own export, and keeps its way to the recording.
            if (is_named_for_one_gone(stored.source, stored))
                fail(
                    "{} holds its recording's path, which has a name that you changed; export a "
                    "copy to share from Review",
                    path.filename().string());
            return;
        }
        const Presentation presentation = presentation_of(stored, transcript, format, cancellation);
        Audience audience = Audience::of(transcript);
        for (const fs::path& recording : presentation.recordings)
            audience = audience & Audience::of(recording);
        const std::string content =
            text_to_share(std::move(stored), format, presentation,
                          !is_transcript_of(transcript, presentation.recordings), observer);
        if (fingerprint_of_contents(transcript) != before) continue;
        if (const auto kept = write_beside(transcript, format, content, audience))
            observer.warning(set_aside_warning(path.filename(), kept->filename()));
        return;
    }
}

void refuse_to_outdate_redaction(const fs::path& origin, const fs::path& path,
                                 const Transcript& original, const Transcript& corrected) {
    const fs::path folder = real_path(origin).parent_path();
    if (std::ranges::count(reviewed_jobs_in(folder), origin.stem().string()) == 0 ||
        !lies_in(path, folder))
        return;
    if (const auto gone = words_taken_out(corrected.text(), valid_utf8(original.text()));
        !gone.empty())
        fail(
            "this is a redacted copy, and the other files in its folder would keep \"{}\"; "
            "redact this text into an empty folder, which silences what you took out",
            gone.front());
}

void write_export(const fs::path& path, std::string_view content,
                  std::span<const fs::path> recordings, Audience audience) {
    for (const fs::path& recording : recordings) {
        if (std::error_code ignored; fs::equivalent(path, recording, ignored))
            fail("{} is the recording itself; choose another name", path.string());
        audience = audience & Audience::of(recording);
    }
    write_file_atomically(path, content, audience);
}

void warn_of_later_replacements(const Transcript& transcript, const std::string& hints,
                                Observer& observer) try {
    const auto pairs = replacements_of_names(parse_term_lists({hints}).replacements);
    if (pairs.empty()) return;
    const std::string text = restyled(text_and_speakers(transcript), {Style::verbatim, {}});
    const auto gone = words_taken_out(restyled(text, {Style::verbatim, pairs}), text);
    if (!gone.empty())
        observer.warning(fmt::format(
            R"("{}" is in the text, though Settings now replaces it; run the file again, or correct it)",
            gone.front()));
} catch (const UsageError&) {
    return;  // The next file that is transcribed names the fault.
}

StaleCopies copies_with_changed_names(const Transcript& transcript, const fs::path& saved,
                                      std::vector<fs::path> exports,
                                      const Cancellation& cancellation) {
    StaleCopies copies;
    std::vector<std::string> changed = transcript.edited_out;
    std::ranges::copy(transcript.made_rarer, std::back_inserter(changed));
    if (changed.empty()) return copies;
    const std::string now = text_and_speakers(transcript);
    std::error_code error;
    std::ranges::copy(fs::directory_iterator(saved.parent_path(), error),
                      std::back_inserter(exports));
    const std::string text = valid_utf8(transcript.text());
    const TalkPrint talk(text);
    for (const fs::path& path : std::set(exports.begin(), exports.end())) {
        cancellation.throw_if_requested();
        const auto content = path != saved && is_file(path) ? content_of(path) : std::nullopt;
        if (!content || !may_be_same_talk(*content, text)) continue;
        const std::string said = valid_utf8(said_with_speakers_in(*content));
        if (!talk.is_in(TalkPrint(said))) continue;
        std::vector<std::string> held = names_held_in(said, changed);
        std::erase_if(held, [&](const std::string& name) {
            return count_in(said, name) <= count_in(now, name);
        });
        if (!held.empty()) copies.paths.push_back(path);
        copies.names.insert(held.begin(), held.end());
    }
    return copies;
}

}  // namespace earful::desktop
