#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "models/checkpoint/safetensors.h"
#include "models/hub/capabilities.h"
#include "models/kernels/context.h"
#include "models/model_source.h"
#include "support/word.h"

// What every family of speech model offers. Times count from the start of a clip.
namespace earful {

class TermTree;

/// How finely the text is to be timed.
enum class Detail : std::uint8_t {
    text,     ///< One phrase, which covers the clip.
    phrases,  ///< As many as the model can tell apart.
    words,  ///< With `Phrase::words`, even if it cannot time them. Their tokens can make a prefix.
};

/// What the caller knows of a clip. A model uses what it can.
struct Circumstances {
    std::vector<Interval> speech;  ///< In order. Empty if it may be anywhere.
    std::string usual_language;    ///< What the speaker has lately used, if anything.
    std::vector<Word> committed;   ///< The words of the request's prefix.
    bool goes_on = false;          ///< More of the same speech is coming.
    /// It has paused, and will be heard again unless its last word surely ends a sentence.
    bool is_tentative = false;
    std::vector<Token> earlier{};  ///< What was said just before the clip.
    std::vector<float> lead{};     ///< The sound that the gate last passed, if that was lately.
};

/// Asks for another text than the likeliest, because that one has failed.
struct Variation {
    int boldness = 0;        ///< Zero for none. At 1 or 2, less likely words get their chance.
    std::uint64_t seed = 0;  ///< The same one gives the same text.
};

struct DecodeRequest {
    std::string language;  ///< One of the model's. One that takes none only keeps to its alphabet.
    Task task = Task::transcribe;
    Detail detail = Detail::phrases;
    /// If the model takes a language, the result starts with these tokens, whatever it hears.
    std::vector<Token> prefix;
    /// A guess at what follows the prefix, checked in one pass. It saves time and changes nothing.
    std::vector<Token> draft;
    /// Decoding stops once this many tokens follow the prefix.
    std::optional<std::size_t> most_tokens;
    /// Names and terms to expect, from `SpeechModelSource::encode_hints`.
    std::vector<Token> hints;
    /// The same, for a model that boosts them. It must not change while a clip grows.
    std::shared_ptr<const TermTree> terms;
    /// More than one is a beam search, which ignores the draft and the variation.
    std::size_t beams = 1;
    Variation variation{};
    Circumstances circumstances{};
};

/// A sentence or so.
struct Phrase {
    std::string text;  ///< Valid UTF-8, with the space before it, if there is one.
    Interval time;
    std::vector<Word> words;  ///< Empty unless asked for. None spans the end of the prefix.
};

/// Speech that was given no words on purpose.
struct Omission {
    Interval time;
    std::string reason;  ///< As a gap gives it.
};

struct Recognition {
    std::vector<Token> tokens;  ///< Usable as a later request's prefix or draft.
    std::vector<Phrase> phrases;
    /// Set when the model stopped short of the clip's end: what follows needs a clip of its own.
    std::optional<Samples> stopped_at;
    /// Decoding hit a limit before the model chose to end, which mostly means a loop.
    bool cut_off = false;
    /// The geometric mean of the probabilities of the text's tokens.
    float confidence = 1;
    std::vector<Omission> omissions{};
    /// Whether it came cheaply, from a model that `grows_cheaply`, and raised no doubt.
    bool is_routine = false;
};

struct LanguageScore {
    std::string language;
    float probability = 0;
};

/// A clip at each stage before the decoder.
struct ClipTensors {
    std::vector<NamedTensor> tensors;
    /// What cross-attention multiplies its scores by, if the model has it.
    std::optional<float> attention_scale;
};

/// One clip of 16 kHz audio. It may be decoded, extended and decoded again; work on audio that has
/// not changed is not repeated. One thread at a time, and it must not change while in a batch.
class ClipStream {
public:
    explicit ClipStream(Samples longest) : longest_(longest) {}
    virtual ~ClipStream() = default;

    /// Throws std::length_error past `Capabilities::longest_clip`.
    void append(std::span<const float> samples) {
        if (length() + std::ssize(samples) > longest_)
            throw std::length_error("the clip is longer than the model's window");
        audio_.insert(audio_.end(), samples.begin(), samples.end());
        if (!samples.empty()) on_growth();
    }
    std::span<const float> audio() const { return audio_; }
    Samples length() const { return std::ssize(audio_); }

    virtual Recognition decode(const DecodeRequest& request, Context& context) = 0;
    /// Every language, likeliest first; none if the model takes no language.
    virtual std::vector<LanguageScore> detect_language(Context& /*context*/) { return {}; }
    /// How likely the model thinks it that nobody speaks, if it was trained to say.
    virtual std::optional<float> silence_probability(Context& /*context*/) { return std::nullopt; }
    virtual ClipTensors tensors(Context& /*context*/) { return {}; }

private:
    /// What was made from the audio no longer stands for all of it.
    virtual void on_growth() {}

    Samples longest_;
    std::vector<float> audio_;
};

/// Clips that decode together, sharing each read of the weights. A clip may join whenever another
/// has left. On the int8 path, no clip's result depends on its company. One thread at a time.
class DecodeBatch {
public:
    struct Finished {
        const ClipStream* clip = nullptr;
        Recognition recognition;
    };

    virtual ~DecodeBatch() = default;

    /// The size beyond which memory grows and speed does not.
    virtual std::size_t capacity() const = 0;
    /// Encodes the clip, which must come from the same model and live until it leaves.
    virtual void add(ClipStream& clip, const DecodeRequest& request, Context& context) = 0;
    virtual void remove(const ClipStream& clip) = 0;
    /// Advances every clip by a token or more, and hands over those that have ended.
    virtual std::vector<Finished> step(Context& context) = 0;
};

/// Loaded weights. Immutable, so any threads may share it. It must outlive its clips and batches.
class SpeechModel {
public:
    virtual ~SpeechModel() = default;

    virtual std::unique_ptr<ClipStream> open_clip() const = 0;
    /// A clip whose cost follows its length, if need be by approximating the model.
    virtual std::unique_ptr<ClipStream> open_quick_clip() const { return open_clip(); }
    /// Whether those approximate it so well that files should be given them first.
    virtual bool quick_clips_suffice() const { return false; }
    /// A clip of that audio, with its encoding done beforehand on a thread that has the time. It
    /// decodes as any other would. Null if that work might be wasted.
    virtual std::unique_ptr<ClipStream> open_encoded_clip(std::span<const float> /*audio*/,
                                                          Context& /*context*/) const {
        return nullptr;
    }
    /// Null if clips gain nothing from each other.
    virtual std::unique_ptr<DecodeBatch> open_batch() const { return nullptr; }
};

class SpeechModelSource : public ModelSource<SpeechModel> {
public:
    using ModelSource::ModelSource;

    virtual const Capabilities& capabilities() const = 0;
    /// As a prompt; empty for a model that boosts them. Throws UsageError if they are too many.
    virtual std::vector<Token> encode_hints(std::string_view text) const = 0;
};

}  // namespace earful
