#include "models/speech/whisper/clip.h"

#include "models/speech/whisper/alignment.h"
#include "models/speech/whisper/phrases.h"

namespace earful::whisper {

void Clip::on_growth() {
    source_.reset();  // Every encoder state depends on the whole window.
    opening_.reset();
}

Memory Clip::encoded(const Cancellation& cancellation) {
    if (!source_) {
        source_ = encoding_ == Encoding::quick
                      ? network_.encode_quickly(audio(), cancellation)
                      : network_.project(network_.encode(network_.features(audio()), cancellation));
    }
    return {&*source_, network_.config().encoder.positions};
}

const PromptScores& Clip::opening(const Cancellation& cancellation) {
    if (opening_) return *opening_;
    const Token start = vocabulary_.start();
    KeyValueCache past = network_.make_past();
    const DecoderInput input{{&start, 1}, 0, 1, &past, encoded(cancellation)};
    return opening_.emplace(network_.decoder().decode({&input, 1}).row(0), vocabulary_.languages(),
                            vocabulary_.no_speech(), network_.compute().kernels());
}

std::optional<float> Clip::silence_probability(const Cancellation& cancellation) {
    return opening(cancellation).silence;
}

std::vector<LanguageScore> Clip::detect_language(const Cancellation& cancellation) {
    if (!vocabulary_.multilingual()) return {{"en", 1.0F}};
    return opening(cancellation).languages;
}

SearchStart Clip::start_search(const DecodeRequest& request, const Cancellation& cancellation) {
    return {.rules = &vocabulary_.rules(request.one_phrase),
            .prompt = vocabulary_.prompt(request),
            .past = std::make_shared<KeyValueCache>(network_.make_past()),
            .positions = network_.config().decoder.positions,
            .vocabulary_size = network_.config().vocabulary_size,
            .source = encoded(cancellation),
            .alignment_heads = request.time_words ? vocabulary_.alignment_heads()
                                                  : std::span<const AlignmentHead>()};
}

Recognition Clip::read(const GreedySearch& search, bool with_words) const {
    std::optional<TimedTokens> timed;
    if (with_words) {
        timed = {align_tokens(search, length(), vocabulary_, network_.compute()),
                 search.probabilities(), search.forced()};
    }
    Recognition result =
        read_phrases(search.generated(), search.ended(), length(), vocabulary_, timed);
    result.confidence = search.confidence();
    return result;
}

ClipTensors Clip::tensors(const Cancellation& cancellation) {
    const ConstMatrixView features = network_.features(audio());
    const Matrix states = network_.encode(features, cancellation);
    ClipTensors result{
        {transposed_tensor("features", features), matrix_tensor("encoder", states.view())}, {}};
    add_cross_attention(result, network_.project(states), states.view().rows());
    return result;
}

}  // namespace earful::whisper
