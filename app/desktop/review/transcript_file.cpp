#include "app/desktop/review/transcript_file.h"

#include "pipeline/jobs/keeping_edits.h"
#include "pipeline/live/recordings.h"
#include "pipeline/text/path_names.h"
#include "pipeline/text/replaced_names.h"
#include "pipeline/text/stray_names.h"
#include "pipeline/text/unwritten_speech.h"
#include "pipeline/transcript/formats/json.h"
#include "pipeline/transcript/formats/live_text.h"
#include "pipeline/transcript/formats/page.h"
#include "pipeline/transcript/formats/transcript_reader.h"
#include "support/error.h"
#include "support/fingerprint.h"
#include "support/platform/file.h"
#include "support/text_file.h"

namespace earful::desktop {
namespace fs = std::filesystem;
namespace {

class FirstWarning final : public Observer {
public:
    void warning(std::string_view message) override {
        if (text.empty()) text = message;
    }
    void notice(std::string_view message) override { warning(message); }

    std::string text;
};

std::optional<fs::path> replace_file(const fs::path& path, std::string_view content,
                                     const Audience& audience, const IsUnedited& is_unedited) {
    create_folder(path.parent_path());
    DraftFile draft(path, audience);
    draft.write(content);
    return commit_keeping_edits(draft, is_unedited);
}

/// Whether it is what the transcript at `path` gives in that format, or the text that was saved as
/// it was spoken.
bool is_made_from(const fs::path& path, const TranscriptFormat& format,
                  const std::string& fingerprint) try {
    const Transcript stored = read_transcript(path);
    const fs::path beside = fs::path(path).replace_extension(format.name);
    const std::string found =
        format.plays_sound
            ? fingerprint_of(page_without_sound(read_file(beside, largest_transcript_file)))
            : fingerprint;
    for (const std::string& title : {path.stem().string(), Presentation().title}) {
        if (found == fingerprint_of(format.write(stored, {.title = title}))) return true;
    }
    const fs::path events = fs::path(path).replace_extension(".jsonl");
    LiveText live;
    std::string text;
    for (const LiveEvent& event :
         parse_events(read_text_file(events, largest_transcript_file), events))
        text += live.append(event);
    return fingerprint == fingerprint_of(text) ||
           fingerprint == fingerprint_of(text + live.finish());
} catch (const Error&) {
    return false;
}

}  // namespace

TranscriptFile::TranscriptFile(fs::path opened, std::string expected)
    : opened_(std::move(opened)), expected_(std::move(expected)) {}

std::pair<TranscriptFile, Transcript> TranscriptFile::open(const fs::path& path) {
    std::string bytes = read_file(path, largest_transcript_file);
    TranscriptFile file(path, fingerprint_of(bytes));
    FirstWarning observer;
    Transcript transcript = parse_transcript(decoded_text(std::move(bytes), path), path, observer);
    if (path.extension() == ".jsonl") file.expected_ = fingerprint_of(to_json(transcript));
    // Saving could not write back all that it holds: a stray edit, or another program's keys.
    if (!observer.text.empty() ||
        (transcript.gate.empty() && file.expected_ != fingerprint_of(to_json(transcript))))
        file.expected_.clear();
    file.warning_ = observer.text;
    recall_names_in_paths(transcript, path.stem());
    note_names_in_paths(transcript, path.stem());
    return {std::move(file), std::move(transcript)};
}

std::vector<fs::path> TranscriptFile::save(Transcript transcript) {
    const fs::path path =
        opened_.extension() == ".jsonl" ? fs::path(opened_).replace_extension(".json") : opened_;
    const Audience audience = Audience::of(opened_);
    recall_names_in_paths(transcript, path.stem());
    note_names_in_paths(transcript, path.stem());
    const std::string title = title_for(path.stem(), transcript);
    std::vector<fs::path> backups;
    // These come first, while the old transcript can still show which of them are unedited.
    // A page loses its sound, which may hold what was deleted, and is slow to make again.
    for (const TranscriptFormat& format : transcript_formats()) {
        const fs::path beside = fs::path(path).replace_extension(format.name);
        if (path.extension() != ".json" || beside == path || !is_file(beside)) continue;
        if (auto kept = replace_file(
                beside, format.write(transcript, {.title = title}), audience,
                [&](const std::string& found) { return is_made_from(opened_, format, found); }))
            backups.push_back(*std::move(kept));
    }
    const std::string content = to_json(transcript);
    if (auto kept = replace_file(path, content, audience,
                                 [this](const std::string& found) { return found == expected_; }))
        backups.push_back(*std::move(kept));
    opened_ = path;
    expected_ = fingerprint_of(content);
    return backups;
}

bool is_transcript(const fs::path& path) {
    const fs::path name = path.extension().string().starts_with(".bak") ? path.stem() : path;
    return name.extension() == ".json" || name.extension() == ".jsonl";
}

std::string exported(Transcript transcript, const fs::path& origin, const TranscriptFormat& format,
                     Presentation presentation, bool listens) {
    recall_names_in_paths(transcript, origin.stem());
    if (format.plays_sound && listens)
        check_page_sound(transcript, presentation, Observer::nobody());
    presentation.title = title_for(presentation.title, transcript);
    drop_stray_names(transcript, Observer::nobody());
    return format.write(transcript, presentation);
}

void export_beside(const fs::path& transcript, const TranscriptFormat& format,
                   const Cancellation& cancellation) {
    Transcript stored = read_transcript(transcript);
    // It is its own export, and keeps its way to the recording.
    if (fs::path(transcript).replace_extension(format.name) == transcript) return;
    Presentation presentation{{}, transcript.stem(), {}, &cancellation};
    if (format.plays_sound) presentation.recordings = audio_of(stored, transcript);
    if (!presentation.recordings.empty() &&
        !has_its_length(stored, presentation.recordings.front()))
        presentation.recordings.clear();
    Audience audience = Audience::of(transcript);
    for (const fs::path& recording : presentation.recordings)
        audience = audience & Audience::of(recording);
    replace_file(fs::path(transcript).replace_extension(format.name),
                 exported(std::move(stored), transcript, format, presentation,
                          !is_transcript_of(transcript, presentation.recordings)),
                 audience,
                 [&](const std::string& found) { return is_made_from(transcript, format, found); });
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

}  // namespace earful::desktop
