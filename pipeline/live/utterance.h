#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "pipeline/live/pass.h"
#include "pipeline/live/policy.h"
#include "support/gap_reason.h"

namespace earful {

/// Speech between two pauses, on its way to committed words.
///
/// Every pass decodes a clip that starts among the committed words and forces them as a prefix. The
/// model thus carries on from the last of them, and no join is ever made by time.
class Utterance {
public:
    /// What a pass has made final.
    struct Settled {
        std::vector<Word> words;
        std::optional<Interval> unrecognised;
    };

    /// `audio` runs from `audio_start` to the end of the `speech` so far, and `lead` is the speech
    /// before it. `policy` must outlive this.
    Utterance(std::size_t serial, Interval speech, Samples audio_start,
              std::span<const float> audio, std::vector<float> lead, const LivePolicy& policy);

    /// Takes the next audio, while it is open.
    void hear(std::span<const float> audio, bool is_speech);
    void close();
    /// Gives up what has not been committed before `position`, and returns that stretch.
    Interval skip_to(Samples position);

    std::size_t serial() const { return serial_; }
    Interval speech() const { return speech_; }
    bool closed() const { return closed_; }
    /// How long it has been quiet.
    Samples pause() const { return heard_until() - speech_.end; }
    /// Where its clips end, for now.
    Samples clip_end() const { return std::min(heard_until(), speech_.end + policy_->tail); }
    Samples clip_length() const { return std::ssize(audio_); }
    /// The audio that no pass has seen.
    Interval undecoded() const { return {std::min(decoded_until_, clip_end()), clip_end()}; }
    bool wants_pass() const;
    bool finished() const { return finished_; }
    const std::vector<Word>& draft() const { return draft_; }
    /// Why any speech has no words, by the latest pass.
    const std::string& wordless_reason() const { return wordless_reason_; }
    const std::string& language() const { return language_; }

    /// The lead for the utterance after it.
    std::vector<float> next_lead() const;

    /// `earlier` is the speaker's latest committed tokens, those of this utterance included.
    ClipJob plan(std::span<const Token> earlier, std::size_t longest_prefix);
    /// Keeps a pass's result for `settle`.
    void absorb(ClipJob job);
    /// Commits what it can, or gives nothing if there is no news. Call only when the speaker's
    /// earlier utterances have finished.
    std::optional<Settled> settle();

private:
    Samples heard_until() const { return audio_start_ + std::ssize(audio_); }
    Circumstances circumstances(bool goes_on) const;
    void estimate_times(std::vector<Word>& words) const;
    /// Whether the pause has lasted long enough for a pass that may be the last.
    bool may_be_over() const { return pause() >= pace_->glance.value_or(policy_->tail); }
    bool is_ended_by_pause(const std::vector<Word>& words) const;
    std::size_t count_settled(const std::vector<Word>& words) const;
    void commit(std::size_t count, Settled& settled);
    void conclude(Settled& settled);
    void recover_from_stall(Settled& settled);
    void shorten_clip();
    /// Starts the clip at one of its committed words.
    void cut_before(std::size_t word);
    /// Starts the clip at `position`, with no prefix and no context.
    void restart_at(Samples position);
    void drop_audio_before(Samples position);

    std::size_t serial_;
    const LivePolicy* policy_;
    const Pace* pace_;  ///< By its latest pass.
    Interval speech_;
    std::vector<Interval>
        stretches_;  ///< Of that speech, between short pauses, as far back as `audio_`.
    bool closed_ = false;
    bool finished_ = false;

    Samples audio_start_;
    std::vector<float> audio_;
    std::vector<float> lead_;
    std::shared_ptr<KeptClip> kept_ = std::make_shared<KeptClip>();
    std::vector<Word> prefix_;  ///< The committed words within `audio_`.
    std::vector<Word> draft_;
    std::optional<std::vector<Word>> newest_;  ///< Absorbed, and not yet settled.
    Samples decoded_until_;
    Samples committed_until_;
    std::string language_;
    bool has_committed_ = false;
    std::string wordless_reason_ = gap_reason::unrecognised;
    bool wants_context_ = true;
    bool was_prompted_ = false;  ///< Whether the latest pass had a prefix or a context.
};

}  // namespace earful
