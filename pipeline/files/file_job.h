#pragma once

#include <condition_variable>
#include <mutex>
#include <set>
#include <thread>

#include "pipeline/files/file_plan.h"
#include "pipeline/files/recording_decoder.h"
#include "pipeline/files/text_so_far.h"
#include "pipeline/jobs/job_record.h"

// One recording on its way to a transcript.
namespace earful {

/// It reads and gates on a thread of its own, a few windows ahead of the queue that decodes. Its
/// calls are for one thread, on which all that it has to tell is told.
class FileJob final : private Observer {
public:
    enum class Phase : std::uint8_t { reading, decoding, done };

    /// Loads the plan's models first, if no job has. The reader's cancellation ends the job. If
    /// there is a `record`, which must outlive this object, the job resumes from it and saves to
    /// it. If there is a `draft`, for which the same holds, the job passes its windows to that.
    FileJob(std::shared_ptr<FilePlan> plan, ClipQueue& queue, std::unique_ptr<AudioReader> audio,
            Observer& observer, JobRecord* record, TextSoFar* draft);
    /// Cancels what is left.
    ~FileJob() override { audio_->cancel(); }

    /// Returns whether the job has come so far, waiting up to `patience` for that.
    bool reaches(Phase phase, std::chrono::milliseconds patience = {});
    /// Passes on warnings and downloads since the last call, and how much is done.
    void report(Observer& observer, const ProgressSink& progress);
    /// What has been added to the text of its `draft` since the last call.
    std::string new_text(TextSoFar& draft);
    /// Reports until the job is done. Throws Error or Cancelled. Call it once.
    Transcript wait(Observer& observer, const ProgressSink& progress = {});

private:
    void warning(std::string_view message) override;
    void download_progress(std::string_view file, std::uint64_t received,
                           std::uint64_t total) override;

    void run();
    Transcript transcribe();
    /// Gives the window to the queue's worker. If that is behind, it encodes the window first.
    void hand_over(LaneWindow window);
    void enter(Phase phase);

    std::shared_ptr<FilePlan> plan_;
    std::unique_ptr<AudioReader> audio_;
    std::mutex mutex_;  ///< Guards the next four.
    Phase phase_ = Phase::reading;
    bool is_downloading_ = false;  ///< Its progress is then the one to show.
    std::vector<std::function<void(Observer&)>> news_;
    std::set<std::string> warned_;
    std::condition_variable phase_changed_;
    Transcript transcript_;
    std::exception_ptr failure_;
    ClipQueue::Client client_;
    RecordingDecoder decoder_;
    std::jthread thread_;
};

}  // namespace earful
