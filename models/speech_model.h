#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "models/checkpoint/checkpoint.h"
#include "models/checkpoint/safetensors.h"
#include "models/hub/capabilities.h"
#include "models/kernels/compute.h"
#include "support/cancellation.h"
#include "support/clock.h"
#include "support/word.h"

// What every family of speech recogniser offers. Times count from the start of a clip.

namespace earful {

/// What the caller knows of a clip. A single model has no use for it; several that share the work
/// do.
struct Circumstances {
    std::vector<Interval> speech;  ///< In order. Empty if it may be anywhere.
    std::string usual_language;    ///< What the speaker has lately used, if anything.
    std::vector<Word> committed;   ///< The words of the request's prefix.
    bool goes_on = false;          ///< More of the same speech is coming.
};

struct DecodeRequest {
    std::string language;  ///< One of the recogniser's, if it takes one.
    Task task = Task::transcribe;
    /// The result starts with these tokens, whatever the model would have chosen.
    std::vector<Token> prefix;
    /// A guess at what follows the prefix, checked in one pass. It saves time and changes nothing.
    std::vector<Token> draft;
    /// The tokens of the words said just before the clip.
    std::vector<Token> context;
    /// The result is one phrase that covers the whole clip. Its words' tokens then make a prefix.
    bool one_phrase = false;
    /// Asks for `Phrase::words`, even of a model that cannot time them.
    bool time_words = false;
    /// Decoding stops once this many tokens follow the prefix.
    std::optional<std::size_t> most_tokens;
    /// Names and terms to expect, from `SpeechModelSource::encode_hints`.
    std::vector<Token> hints;
    /// More than one is a beam search, which ignores the draft and the temperature.
    std::size_t beams = 1;
    /// Above zero, tokens are drawn at random, from `seed` alone.
    float temperature = 0;
    std::uint64_t seed = 0;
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
/// not changed is not repeated. It must not change while it is in a batch.
class ClipStream {
public:
    virtual ~ClipStream() = default;

    /// Throws std::length_error past `Capabilities::longest_clip`.
    virtual void append(std::span<const float> samples) = 0;
    /// Every language, likeliest first; none if it takes no language.
    virtual std::vector<LanguageScore> detect_language(const Cancellation& cancellation) = 0;
    /// How likely the model thinks it that nobody speaks, if it was trained to say.
    virtual std::optional<float> silence_probability(const Cancellation& /*cancellation*/) {
        return std::nullopt;
    }
    virtual ClipTensors tensors(const Cancellation& cancellation) = 0;
};

/// Clips that decode together, sharing each read of the weights. A clip may join whenever another
/// has left. On the int8 path, no clip's result depends on its company.
class DecodeBatch {
public:
    struct Finished {
        const ClipStream* clip = nullptr;
        Recognition recognition;
    };

    virtual ~DecodeBatch() = default;

    virtual std::size_t size() const = 0;
    /// The size beyond which memory grows and speed does not.
    virtual std::size_t capacity() const = 0;

    /// Encodes the clip, which must come from the same recogniser and live until it finishes.
    virtual void add(ClipStream& clip, DecodeRequest request, const Cancellation& cancellation) = 0;
    /// Advances every clip by a token or more, and hands over those that have ended.
    virtual std::vector<Finished> step() = 0;
};

/// A loaded model. It must outlive its clips and batches; all are for one thread at a time.
class SpeechModel {
public:
    virtual ~SpeechModel() = default;

    virtual const Capabilities& capabilities() const = 0;
    virtual std::unique_ptr<ClipStream> open_clip() = 0;
    /// A clip whose cost follows its length, if need be by approximating the model.
    virtual std::unique_ptr<ClipStream> open_quick_clip() { return open_clip(); }
    /// Whether those approximate it so well that files should be given them first.
    virtual bool quick_clips_suffice() const { return false; }
    virtual std::unique_ptr<DecodeBatch> open_batch() = 0;

    /// Decodes one clip by itself.
    Recognition decode(ClipStream& clip, DecodeRequest request, const Cancellation& cancellation);
};

/// A model of which only the small files have been read, so that a request that it cannot serve is
/// refused before its weights are downloaded.
class SpeechModelSource {
public:
    virtual ~SpeechModelSource() = default;

    virtual const Capabilities& capabilities() const = 0;
    /// About how many weights it has.
    virtual std::size_t parameters() const = 0;
    /// Throws UsageError if they are more than the model can take.
    virtual std::vector<Token> encode_hints(std::string_view text) const = 0;
    /// Changes whenever the model's files do. Fetches if need be.
    virtual std::string identity() = 0;
    /// Puts the weights on this machine, and checks that their files are whole.
    virtual Checkpoint fetch() = 0;
    /// Fetches if need be.
    virtual std::unique_ptr<SpeechModel> load(Compute& compute,
                                              const Cancellation& cancellation) = 0;
};

}  // namespace earful
