#pragma once

#include <memory>
#include <string>
#include <vector>

#include "transcript.h"

namespace earful::v1 {

/// As for `earful transcribe`. What is left empty or zero gets the command's default.
struct TranscriberOptions {
    std::string model{};
    std::string language{};
    bool translate = false;
    std::vector<std::string> hints{};
    std::string vad{};
    unsigned threads = 0;
    Warning warning{};      ///< Called on the caller's thread.
    bool speakers = false;  ///< Either of the next two implies it.
    unsigned speaker_count = 0;
    std::string voices{};
    std::string style{};  ///< "written", "verbatim" or "clean".
};

/// Turns files into transcripts, with models that load once. Any threads may call it at once. All
/// objects with the same `threads` share those threads, and one copy of each model.
class EARFUL_API Transcriber {
public:
    /// Checks the request, and downloads the model if it is missing. Throws Error.
    explicit Transcriber(TranscriberOptions options = {});
    Transcriber(Transcriber&& other) noexcept;
    Transcriber& operator=(Transcriber&& other) noexcept;
    ~Transcriber();

    /// `path` is any audio or video file. Throws Error or Cancelled, and can still be used then.
    Transcript transcribe(const std::string& path, const Progress& progress = {});

private:
    class State;
    std::unique_ptr<State> state_;
};

}  // namespace earful::v1
