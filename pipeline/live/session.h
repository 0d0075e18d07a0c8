#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "models/store/model_cache.h"
#include "pipeline/clips/clip_queue.h"
#include "pipeline/speakers/options.h"
#include "pipeline/style/restyler.h"
#include "pipeline/transcript/events.h"

namespace earful {

struct LiveOptions {
    std::string model;  ///< Empty for the best default that knows the language.
    std::string gate = default_for(Duty::live_gate);
    std::string language{};     ///< As the user typed it; empty to detect it.
    std::string save_prefix{};  ///< Empty to save nothing.
    /// If set, the session ends at the first pause this long that follows any text.
    std::optional<Samples> final_pause{};
    /// Requesting these does what `stop` and `abandon` do, even from a signal handler.
    const Cancellation* stop = &Cancellation::never();
    const Cancellation* abandon = &Cancellation::never();
    bool announces_saving = true;
    bool checks_replacements = false;  ///< A name that was never replaced gets a last warning.
    std::optional<SpeakerOptions> speakers{};  ///< If they are to be told apart.
    /// Lists of terms and replacements. Only a model that boosts terms takes those.
    std::vector<std::string> hints{};
    Style style = Style::written;
    Audience audience{};  ///< Of what is saved, beside that of the source.
};

/// What a display shows beside the text.
struct LiveStatus {
    struct Source {
        DeviceKind kind = DeviceKind::microphone;
        float level = 0;  ///< The recent peak; full scale is 1.
        bool in_speech = false;
        bool lost = false;
    };

    std::vector<Source> sources;
    Samples position = 0;
    Samples lag = 0;
    std::optional<double> downloaded;  ///< The share of a model's file, while one is coming.
    std::string saved_prefix;          ///< The one that was free, once saving has begun.
    bool loading = true;
    bool stopping = false;
};

/// Live transcription from sources to events. It captures from the moment it is made, while models
/// load, and no call waits for a model. Any thread may call it.
///
/// One thread gates and saves the audio, and another loads the models and hands passes to the
/// queue. A third tells speakers apart, if that is wanted.
class LiveSession {
public:
    /// At most one producer of each kind. The references must outlive this object.
    LiveSession(LiveOptions options, std::vector<std::unique_ptr<Producer>> producers,
                ModelCache& models, ClipQueue& queue);
    /// Abandons the work.
    ~LiveSession();

    /// The events since the last call, waiting up to `patience` for one; nothing once it is over.
    /// A failure is thrown here, after the events that came before it.
    std::optional<std::vector<LiveEvent>> next(std::chrono::milliseconds patience);
    LiveStatus status() const;

    /// While paused, what is captured is neither saved nor heard. The clock skips all but a second
    /// of it.
    void set_paused(bool paused);
    /// Stops capturing, and finishes what was said. It does not wait for a download.
    void stop();
    /// Stops at once. Speech that was waiting becomes gaps.
    void abandon();

private:
    class State;
    std::unique_ptr<State> state_;
};

}  // namespace earful
