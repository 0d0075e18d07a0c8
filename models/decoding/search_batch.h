#pragma once

#include <map>
#include <optional>
#include <vector>

#include "models/decoding/beam_search.h"
#include "models/decoding/clip_tensors.h"

// Clips and batches for every family whose decoder writes a token at a time.
namespace earful {

/// What a decoder thinks of a clip, at the place in its prompt where the language goes.
struct PromptScores {
    /// `codes` gives each language's token. Overwrites `logits`.
    PromptScores(std::span<float> logits, const std::map<std::string, Token>& codes,
                 Token no_speech, const Kernels& kernels);

    std::vector<LanguageScore> languages;  ///< Likeliest first; they sum to 1.
    float silence = 0;
};

/// A clip of a model whose decoder writes a token at a time.
class SearchedClip : public ClipStream {
public:
    /// Both must outlive the clip.
    SearchedClip(Samples longest, const TextDecoder& decoder, Compute& compute)
        : ClipStream(longest), decoder_(decoder), compute_(compute) {}

    Recognition decode(const DecodeRequest& request, Context& context) final;
    std::vector<LanguageScore> detect_language(Context& context) override {
        return scores(context).languages;
    }
    std::optional<float> silence_probability(Context& context) override {
        return scores(context).silence;
    }
    /// Encodes the clip, if need be.
    virtual SearchStart start_search(const DecodeRequest& request, Context& context) = 0;
    virtual Recognition read(const GreedySearch& search, bool with_words) const = 0;

    const TextDecoder& decoder() const { return decoder_; }

protected:
    /// Made on first need, and again after `forget_scores`.
    const PromptScores& scores(Context& context) {
        return scores_ ? *scores_ : scores_.emplace(score_prompt(context));
    }
    void forget_scores() { scores_.reset(); }
    const Kernels& kernels() const { return compute_.kernels(); }

private:
    virtual PromptScores score_prompt(Context& context) = 0;

    const TextDecoder& decoder_;
    Compute& compute_;
    std::optional<PromptScores> scores_;
};

/// Searches that share each pass of a decoder.
class SearchBatch final : public DecodeBatch {
public:
    /// A capacity. Clips share the weights but not their keys and values, which soon dominate both
    /// the reads and the memory.
    static std::size_t clips_within(std::size_t bytes, std::size_t bytes_per_clip);

    SearchBatch(const TextDecoder& decoder, Compute& compute, std::size_t capacity)
        : decoder_(decoder), compute_(compute), capacity_(capacity) {}

    std::size_t capacity() const override { return capacity_; }
    void add(ClipStream& clip, const DecodeRequest& request, Context& context) override;
    void remove(const ClipStream& clip) override;
    std::vector<Finished> step(Context& context) override;

private:
    struct Slot {
        const SearchedClip* clip;
        GreedySearch search;
        bool with_words;
        std::optional<BeamSearch> beams;  ///< If set, it runs first, and dictates to `search`.
        MatrixView logits;                ///< Its rows of the latest pass.
    };

    void advance(Slot& slot) const;

    const TextDecoder& decoder_;
    Compute& compute_;
    std::size_t capacity_;
    std::vector<Slot> slots_;
    std::vector<DecoderInput> inputs_;
};

}  // namespace earful
