#pragma once

#include <memory>
#include <string>
#include <vector>

#include "audio.h"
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
    /// With `speaker_count`, which is then the fewest, a range.
    unsigned most_speakers = 0;
    std::string precision{};  ///< "int8" or "f32".
    unsigned beam = 0;
    std::string timing{};  ///< "word" or "segment".
    std::string aligner{};
    unsigned batch_size = 0;
};

/// Turns recordings into transcripts, with models that load once. Any threads may call it at once.
/// All objects with the same `threads` share those threads, and one copy of each model.
class EARFUL_API Transcriber {
public:
    /// Checks the request, and downloads the model if it is missing. Throws Error.
    explicit Transcriber(TranscriberOptions options = {}, const Watch& watch = {});
    Transcriber(Transcriber&& other) noexcept;
    Transcriber& operator=(Transcriber&& other) noexcept;
    ~Transcriber();

    /// `path` is any audio or video file. Throws Error or Cancelled, and can still be used then.
    Transcript transcribe(const std::string& path, const Progress& progress = {});
    Transcript transcribe(const Audio& audio, const Watch& watch = {});

private:
    class State;
    std::unique_ptr<State> state_;
};

}  // namespace earful::v1
