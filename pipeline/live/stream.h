#pragma once

#include <deque>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "pipeline/live/event_writer.h"
#include "pipeline/live/listener.h"
#include "pipeline/transcript/chinese_script.h"
#include "pipeline/transcript/events.h"

namespace earful {

struct LiveStreamOptions {
    std::vector<DeviceKind> sources{DeviceKind::microphone};  ///< At most one of each kind.
    std::string language;                                     ///< Empty to detect it.
    /// If set, the engine is done at the first pause this long that follows any text.
    std::optional<Samples> final_pause;
    ChineseScript script = ChineseScript::simplified;
    std::shared_ptr<const TermTree> terms{};  ///< For a model that boosts them.
    Restyler restyler{Style::verbatim, {}};
    ReplacementCheck check{};
};

/// Decides what to decode and when to commit. It has no thread, and no clock but the audio's, so it
/// behaves the same in a simulation. One thread at a time; see LiveSession.
class LiveStream {
public:
    /// `detector` must outlive this object.
    LiveStream(const LiveStreamOptions& options, const DetectorModel& detector,
               const Capabilities& capabilities);
    LiveStream(const LiveStream&) = delete;
    LiveStream& operator=(const LiveStream&) = delete;

    void hear(std::size_t source, std::span<const float> samples);
    void miss(std::size_t source, const Hole& hole);
    /// Ends the utterance in progress, because no audio is coming to end it.
    void flush(std::size_t source);
    /// Ends the input. Passes go on until `done`.
    void finish();
    /// Ends the input, and reports as gaps the speech that is still waiting.
    void abandon();

    /// The most urgent work, if any. Each pass must be applied before the next is planned.
    std::optional<Pass> plan();
    void apply(Pass pass);
    /// Says that the pass in progress waits for a download, so its backlog is no sign of overload.
    void excuse_delay() { planned_backlog_.reset(); }

    std::vector<LiveEvent> take_events() { return std::exchange(events_, {}); }
    const ReplacementCheck& check() const { return check_; }
    bool done() const;
    bool in_speech(std::size_t source) const { return channels_[source].listener.in_speech(); }
    Samples position(std::size_t source) const { return channels_[source].listener.position(); }
    /// How much speech no pass has seen.
    Samples backlog() const;
    /// How long ago the oldest of that was heard.
    Samples lag() const;

private:
    struct Channel {
        DeviceKind kind;
        Listener listener;
        EventWriter writer;
        std::vector<Token> earlier;  ///< The latest committed tokens.
        LanguageTally languages;
    };

    void listen(std::size_t source, std::span<const float> samples);
    void skip_silence(Channel& channel, std::int64_t frames);
    void publish();
    void publish(Channel& channel);
    std::vector<Word> without_leaks(const Channel& channel, std::vector<Word> words) const;
    void watch_for_final_pause();
    void shed_backlog(Samples kept, const std::string& reason);
    void add_job(Pass& pass, Channel& channel, Utterance& utterance) const;
    bool may_decode(const Utterance& utterance) const;

    LivePolicy policy_;
    std::string language_;
    bool detects_language_;
    ChineseScript script_;
    std::shared_ptr<const TermTree> terms_;
    std::optional<Samples> final_pause_;
    std::size_t longest_prefix_;
    ReplacementCheck check_;
    std::vector<LiveEvent> events_;
    std::size_t serials_ = 0;
    std::size_t numbers_ = 0;
    std::optional<LeakDetector> leaks_;
    std::deque<Channel> channels_;
    bool input_ended_ = false;

    std::optional<Samples> planned_backlog_;  ///< When the last pass was planned.
    std::optional<Samples>
        ends_at_;  ///< A final pause, if what precedes it turns out to have text.
    bool dictation_over_ = false;
};

}  // namespace earful
