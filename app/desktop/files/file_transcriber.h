#pragma once

#include <filesystem>
#include <optional>

#include "pipeline/engine/engine.h"
#include "pipeline/jobs/job_record.h"

namespace earful::desktop {

/// Transcribes files one at a time into JSON in a folder, each as a job that can be resumed. The
/// model loads with the first file that opens. One thread at a time, but for `cancel`.
class FileTranscriber final : private Observer {
public:
    /// Called on the transcribing thread.
    struct Listener {
        /// `total` is what the file claims, if it does.
        std::function<void(Samples done, std::optional<Samples> total)> progress;
        std::function<void(std::string_view)> warning;
    };

    FileTranscriber(TranscriberOptions options, const std::filesystem::path& folder);

    /// Returns the transcript's path. Throws Error or Cancelled.
    std::filesystem::path transcribe(const Input& input, Listener listener);
    /// Ends this call of `transcribe`, and all later ones. Finished windows are kept.
    void cancel() { cancellation_.request(); }

private:
    void warning(std::string_view message) override { listener_.warning(message); }

    TranscriberOptions options_;
    JobSettings settings_;
    Cancellation cancellation_;
    Listener listener_;
    std::shared_ptr<Engine> engine_;
    std::shared_ptr<FilePlan> plan_;
};

}  // namespace earful::desktop
