#pragma once

#include <functional>

#include "pipeline/files/transcriber.h"
#include "support/observer.h"

namespace earful {

/// A Transcriber for callers who want one file's transcript at a time. If a call throws, the next
/// loads the models again. One thread at a time.
class SerialTranscriber {
public:
    /// All are optional, and run on the caller's thread.
    struct Hooks {
        ProgressSink progress{};
        std::function<void(const WindowResult&)> keep{};
        std::vector<WindowResult> kept{};
    };

    /// What to hear of a file. Value-initialised, it is all of the main track, mixed.
    struct Part {
        std::string track;
        Channels channels;
        std::vector<Interval> only;  ///< Empty for all of it.
    };

    /// `threads` is 0 for all cores. The references must outlive this object. Throws Error.
    SerialTranscriber(TranscriberOptions options, std::size_t threads, Observer& observer,
                      const Cancellation& cancellation);

    std::string identity() { return engine().transcriber.identity(); }
    Transcript transcribe(const std::string& path, Hooks hooks, Part part = {});

private:
    struct Engine {
        explicit Engine(SerialTranscriber& owner)
            : stop(&owner.cancellation_),
              transcriber(owner.options_, owner.compute_, owner.observer_, stop) {}

        Cancellation stop;
        Transcriber transcriber;
    };

    Engine& engine();

    TranscriberOptions options_;
    Compute compute_;
    Observer& observer_;
    Observer silent_;  ///< Readers work on another thread, and their damage comes back as gaps.
    const Cancellation& cancellation_;
    std::optional<Engine> engine_;
};

}  // namespace earful
