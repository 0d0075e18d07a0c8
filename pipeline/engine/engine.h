#pragma once

#include <memory>

#include "pipeline/files/file_job.h"
#include "pipeline/live/session.h"

// The way in for every front end.
namespace earful {

/// Owns the threads, one copy of each model, and the queue of clips. Any number of threads may use
/// it at once. It must outlive its plans, jobs and streams.
class Engine {
public:
    /// `threads` is 0 for all the cores that the process may use.
    explicit Engine(Precision precision = Precision::int8, std::size_t threads = 0)
        : compute_(precision, threads), models_(compute_), queue_(compute_.pool()) {}

    /// The process's engine with so many threads. It lasts while anyone holds it.
    static std::shared_ptr<Engine> shared(std::size_t threads = 0,
                                          Precision precision = Precision::int8);

    Compute& compute() { return compute_; }

    /// Checks the options, and downloads what is missing. Throws Error or Cancelled.
    std::shared_ptr<FilePlan> plan(TranscriberOptions options, Observer& observer,
                                   const Cancellation& cancellation) {
        return std::make_shared<FilePlan>(std::move(options), models_,
                                          Context(cancellation, observer));
    }

    /// Starts on a recording. The reader works on another thread, so its own observer must be safe
    /// there. See FileJob for the rest.
    std::unique_ptr<FileJob> submit(std::shared_ptr<FilePlan> plan,
                                    std::unique_ptr<AudioReader> audio, Observer& observer,
                                    JobRecord* record = nullptr, TextSoFar* draft = nullptr) {
        return std::make_unique<FileJob>(std::move(plan), queue_, std::move(audio), observer,
                                         record, draft);
    }

    /// Starts listening. Its clips go before those of any file.
    std::unique_ptr<LiveSession> open_stream(LiveOptions options,
                                             std::vector<std::unique_ptr<Producer>> producers) {
        return std::make_unique<LiveSession>(std::move(options), std::move(producers), models_,
                                             queue_);
    }

private:
    Compute compute_;
    ModelCache models_;
    ClipQueue queue_;
};

/// A reader for `Engine::submit`. Damage is not warned of, for it comes back as gaps.
/// The events of a live session stand for the audio that was saved with them.
std::unique_ptr<AudioReader> open_recording(const std::string& path,
                                            const Cancellation& cancellation,
                                            const std::string& track = "",
                                            Channels channels = Channels::mixed);

}  // namespace earful
