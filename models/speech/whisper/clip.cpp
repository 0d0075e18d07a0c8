#include "models/speech/whisper/clip.h"

#include "models/speech/whisper/alignment.h"
#include "models/speech/whisper/phrases.h"

namespace earful::whisper {

void Clip::on_growth() {
    source_.reset();  // Every encoder state depends on the whole window.
    forget_scores();
}

Memory Clip::encoded(Context& context) {
    if (!source_) {
        source_ =
            encoding_ == Encoding::quick
                ? network_.encode_quickly(audio(), context)
                : network_.project(network_.encode(network_.features(audio(), context), context));
    }
    return {&*source_, network_.config().encoder.positions};
}

PromptScores Clip::score_prompt(Context& context) {
    const Token start = vocabulary_.start();
    KeyValueCache past = network_.make_past();
    const DecoderInput input{{&start, 1}, 0, 1, &past, encoded(context)};
    return {network_.decoder().decode({&input, 1}, context).row(0), vocabulary_.languages(),
            vocabulary_.no_speech(), kernels()};
}

std::vector<LanguageScore> Clip::detect_language(Context& context) {
    if (!vocabulary_.multilingual()) return {{"en", 1.0F}};
    return scores(context).languages;
}

SearchStart Clip::start_search(const DecodeRequest& request, Context& context) {
    return {.rules = &vocabulary_.rules(request.detail != Detail::phrases),
            .prompt = vocabulary_.prompt(request),
            .past = std::make_shared<KeyValueCache>(network_.make_past()),
            .positions = network_.config().decoder.positions,
            .vocabulary_size = network_.config().vocabulary_size,
            .source = encoded(context),
            .alignment_heads = request.detail == Detail::words ? vocabulary_.alignment_heads()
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

ClipTensors Clip::tensors(Context& context) {
    const ConstMatrixView features = network_.features(audio(), context);
    const Matrix states = network_.encode(features, context);
    ClipTensors result{
        {transposed_tensor("features", features), matrix_tensor("encoder", states.view())}, {}};
    add_cross_attention(result, network_.project(states), states.view().rows());
    return result;
}

}  // namespace earful::whisper
