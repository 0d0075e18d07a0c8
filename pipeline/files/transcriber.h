#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "audio/audio_reader.h"
#include "models/hub/catalogue.h"
#include "pipeline/files/window_result.h"
#include "support/error.h"

namespace earful {

enum class Timing : std::uint8_t {
    automatic,  ///< Words, if the model itself times them.
    word,       ///< With an aligner, if need be.
    segment,
};

struct TranscriberOptions {
    std::string model;  ///< Empty for the best default that can serve the rest.
    std::string gate = default_gate();
    std::string language;  ///< As typed: a code, several between commas, or nothing to detect it.
    bool translate = false;
    std::size_t beams = 1;
    std::vector<std::string> hints;     ///< Lists of terms.
    Timing timing = Timing::automatic;  ///< A translation's words never have times.
    std::string aligner;                ///< If given, the timing is `word`.
    /// If subtitles are wanted, the longest cue. Without word times, clips are cut to fit.
    std::optional<Samples> longest_cue;
    std::size_t batch_size = 0;  ///< Zero for the recogniser's own choice.
};

/// Hears what becomes of one recording, on the thread that calls the Transcriber.
class RecordingSink {
public:
    virtual ~RecordingSink() = default;

    virtual void progress(Samples /*done*/) {}
    /// A doubt about the transcript that is about to come.
    virtual void warn(const std::string& /*message*/) {}
    /// Work that need not be done again, if it is given back to `Transcriber::add`.
    virtual void keep(const WindowResult& /*result*/) {}
    // One of these two comes last. Recordings end in the order in which they were added.
    virtual void finish(Transcript transcript) = 0;
    virtual void fail(const Error& error) = 0;
};

/// A gate and a recogniser, loaded once for any number of recordings, whose windows share batches.
/// One thread at a time. After a call has thrown, it may only be destroyed.
class Transcriber {
public:
    /// Checks the request against the model, and downloads what is missing. The references must
    /// outlive this object. Readers must honour `stop`, which is requested when this object goes.
    Transcriber(const TranscriberOptions& options, Compute& compute, Observer& observer,
                Cancellation& stop);
    ~Transcriber();

    /// Changes with anything here that could change a transcript.
    std::string identity() const;

    /// Returns once there is room for another. `stored` is from a transcriber of the same identity.
    void add(std::unique_ptr<AudioReader> audio, std::unique_ptr<RecordingSink> sink,
             std::vector<WindowResult> stored = {});
    /// Returns once every recording so far has ended.
    void finish();

private:
    class State;
    std::unique_ptr<State> state_;
};

}  // namespace earful
