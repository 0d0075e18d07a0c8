#include "app/desktop/files/file_transcriber.h"

#include "pipeline/text/path_names.h"
#include "pipeline/text/replaced_names.h"
#include "pipeline/text/stray_names.h"
#include "pipeline/transcript/formats/json.h"
#include "support/error.h"
#include "support/fingerprint.h"

namespace earful::desktop {
namespace {

constexpr const char* transcript_extension = "json";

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

    const auto job = JobRecord::claim(input, settings_);
    if (!job) fail("another program is transcribing {}; try again when it is done", input.path);
    if (job->is_finished()) return job->output(transcript_extension);
    job->start();

    Transcript transcript =
        engine_->submit(plan_, std::move(audio), *this, job.get())->wait(*this, [&](Samples done) {
            listener_.progress(done, duration);
        });
    const std::vector<Replacement> replacements = parse_term_lists(options_.hints).replacements;
    note_replaced_names(*job, transcript, replacements);
    transcript.edited_out = names_replaced_in(transcript, replacements);
    note_names_in_paths(transcript, job->name().filename().string());
    if (const auto kept = job->publish(transcript_extension, to_json(transcript)))
        warning(fmt::format("the earlier transcript is now {}", kept->filename().string()));
    if (!transcript.awaits_a_model()) job->finish();
    return job->output(transcript_extension);
}

}  // namespace earful::desktop
