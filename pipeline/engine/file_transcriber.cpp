#include "pipeline/engine/file_transcriber.h"

#include "pipeline/transcript/formats/json.h"
#include "support/fingerprint.h"

namespace earful {
namespace {

constexpr const char* extension = "json";

}  // namespace

FileTranscriber::FileTranscriber(TranscriberOptions options, const std::filesystem::path& folder)
    : options_(std::move(options)), settings_{folder, {extension}, "", false, "transcribe"} {}

std::filesystem::path FileTranscriber::transcribe(const Input& input, Listener listener) {
    listener_ = std::move(listener);
    Observer silent;
    const auto duration = AudioReader(input.path, silent, cancellation_).stated_duration();
    if (!transcriber_)
        transcriber_.emplace(options_, 0, static_cast<Observer&>(*this), cancellation_);
    settings_.identity = fingerprint_of(transcriber_->identity());
    const auto job = JobRecord::claim(input, settings_);
    if (!job) fail("another program is transcribing {}; try again when it is done", input.path);
    if (job->is_finished()) return job->output(extension);
    job->start();

    const Transcript transcript = transcriber_->transcribe(
        input.path, {[&](Samples done) { listener_.progress(done, duration); },
                     [&](const WindowResult& result) { job->keep(to_line(result)); },
                     window_results_in(job->take_kept())});
    if (const auto kept = job->publish(extension, to_json(transcript)))
        warning(fmt::format("the earlier transcript is now {}", kept->filename().string()));
    if (!transcript.awaits_a_model()) job->finish();
    return job->output(extension);
}

}  // namespace earful
