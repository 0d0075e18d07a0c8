#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "models/recogniser.h"
#include "pipeline/transcript.h"
#include "pipeline/window.h"

namespace earful {

/// Turns one source's windows into segments, keeping the recogniser's batch full.
class WindowDecoder {
public:
    /// With no `language`, it is detected in the first window.
    WindowDecoder(Recogniser& recogniser, std::string language, const Cancellation& cancellation);

    /// Returns once the batch has room for another.
    void submit(Window window);
    /// Decodes until one more window has finished. Returns false if none was waiting.
    bool advance();

    /// How much audio is in the batch.
    Samples backlog() const;
    const std::string& language() const { return language_; }
    /// In order. Call when `advance` has returned false.
    std::vector<Transcript::Segment> take_segments();

private:
    struct Job {
        Window window;
        std::unique_ptr<ClipStream> clip;
    };

    void start(Window window);
    void collect(const Window& window, Recognition recognition);

    Recogniser& recogniser_;
    std::string language_;
    const Cancellation& cancellation_;
    std::map<const ClipStream*, Job> jobs_;
    std::unique_ptr<DecodeBatch> batch_;
    std::map<Samples, std::vector<Transcript::Segment>> finished_;  ///< By their window's start.
};

}  // namespace earful
