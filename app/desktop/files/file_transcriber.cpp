#include "app/desktop/files/file_transcriber.h"

#include "pipeline/live/recordings.h"
#include "pipeline/text/changed_names.h"
#include "pipeline/text/file_links.h"
#include "pipeline/text/stray_names.h"
#include "pipeline/text/unused_corrections.h"
#include "pipeline/transcript/formats/json.h"
#include "pipeline/transcript/formats/transcript_reader.h"
#include "support/error.h"
#include "support/fingerprint.h"
#include "support/platform/file.h"
#include "support/text.h"

namespace earful::desktop {
namespace {

constexpr const char* transcript_extension = "json";

/// A live recording's transcript is beside its events.
void warn_of_session_corrections(const std::filesystem::path& input, Observer& observer) {
    const auto saved = std::filesystem::path(input).replace_extension(transcript_extension);
    if (input.extension() != ".jsonl" || !is_file(saved)) return;
    const auto wording_of = [](const std::filesystem::path& path) {
        return normalised(text_and_speakers(read_transcript(path)));
    };
    try {
        if (wording_of(saved) == wording_of(input)) return;
    } catch (const Error&) {
        return;  // It has none that could be used.
    }
    observer.warning(
        "this text has none of your corrections to the live one, so any names that you changed "
        "are back");
}

}  // namespace

FileTranscriber::FileTranscriber(TranscriberOptions options, const std::filesystem::path& folder)
    : options_(std::move(options)),
      settings_{folder, {transcript_extension}, "", false, "transcribe"} {}

std::filesystem::path FileTranscriber::transcribe(const Input& input, Listener listener) {
    listener_ = std::move(listener);
    auto audio = open_recording(input.path, cancellation_);
    const auto duration = audio->stated_duration();
    if (!engine_) engine_ = Engine::shared();
    if (!plan_) plan_ = engine_->plan(options_, *this, cancellation_);
    settings_.identity = fingerprint_of(plan_->identity());
    const std::vector<Replacement> replacements = parse_term_lists(options_.hints).replacements;
    settings_.keeps_work_apart = !replacements.empty();

    const auto job =
        JobRecord::claim({input.path, input.name, tracks_named_by(input.path)}, settings_);
    if (!job) fail("another program is transcribing {}; try again when it is done", input.path);
    if (job->is_finished()) return job->output(transcript_extension);
    job->start();

    Transcript transcript =
        engine_->submit(plan_, std::move(audio), *this, job.get())->wait(*this, [&](Samples done) {
            listener_.progress(done, duration);
        });
    ChangedNames names(job.get(), settings_.extensions, replacements, *this);
    names.warn_of_return(transcript);
    names.follow(transcript, job->name().filename().string());
    note_results_of(input.path, job->folder() / job->name());
    warn_of_session_corrections(input.path, *this);
    warn_of_edited_results_beside(input.path, valid_utf8(transcript.text()), *this);
    if (const auto kept = job->publish(transcript_extension, to_json(transcript)))
        warning(fmt::format("the earlier transcript is now {}", kept->filename().string()));
    if (!transcript.awaits_a_model()) job->finish();
    return job->output(transcript_extension);
}

}  // namespace earful::desktop
