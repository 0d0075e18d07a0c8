#include "models/whisper/clip.h"

#include <algorithm>
#include <stdexcept>

namespace earful::whisper {
namespace {

NamedTensor transposed(std::string name, ConstMatrixView matrix) {
    NamedTensor tensor{std::move(name), {matrix.columns(), matrix.rows()}, {}};
    for (std::size_t c = 0; c < matrix.columns(); ++c) {
        for (std::size_t r = 0; r < matrix.rows(); ++r) tensor.values.push_back(matrix.row(r)[c]);
    }
    return tensor;
}

}  // namespace

void Clip::append(std::span<const float> samples) {
    if (length() + static_cast<Samples>(samples.size()) > network_.config().window()) {
        throw std::length_error("the clip is longer than the model's window");
    }
    audio_.insert(audio_.end(), samples.begin(), samples.end());
    if (samples.empty()) return;
    source_.reset();  // Every encoder state depends on the whole window.
    opening_.reset();
}

Memory Clip::encoded(const Cancellation& cancellation) {
    if (!source_) {
        source_ = encoding_ == Encoding::quick
                      ? network_.encode_quickly(audio_, cancellation)
                      : network_.project(network_.encode(network_.features(audio_), cancellation));
    }
    return {&*source_, network_.config().encoder.positions};
}

const Clip::Opening& Clip::opening(const Cancellation& cancellation) {
    if (opening_) return *opening_;
    const Token start = vocabulary_.start();
    KeyValueCache past = network_.make_past();
    const DecoderInput input{{&start, 1}, 0, 1, &past, encoded(cancellation)};
    const std::span<float> logits = network_.decode({&input, 1}).row(0);
    const auto softmax = network_.compute().kernels().softmax;

    std::vector<float> languages;
    if (vocabulary_.multilingual()) {
        for (const auto& [code, token] : vocabulary_.languages())
            languages.push_back(logits[token]);
        softmax(languages.data(), languages.size());
    }
    softmax(logits.data(), logits.size());
    return opening_.emplace(Opening{logits[vocabulary_.no_speech()], std::move(languages)});
}

float Clip::silence_probability(const Cancellation& cancellation) {
    return opening(cancellation).silence;
}

std::vector<LanguageScore> Clip::detect_language(const Cancellation& cancellation) {
    if (!vocabulary_.multilingual()) return {{"en", 1.0F}};

    const std::vector<float>& probabilities = opening(cancellation).languages;
    std::vector<LanguageScore> scores;
    for (const auto& [code, token] : vocabulary_.languages()) {
        scores.push_back({code, probabilities[scores.size()]});
    }
    std::stable_sort(scores.begin(), scores.end(),
                     [](const auto& a, const auto& b) { return a.probability > b.probability; });
    return scores;
}

ClipTensors Clip::tensors(const Cancellation& cancellation) {
    const ConstMatrixView features = network_.features(audio_);
    const ConstMatrixView states = network_.encode(features, cancellation);
    const KeyValueCache source = network_.project(states);
    const AttentionShape attention = source.shape();
    const Shape shape{source.layers(), attention.heads, states.rows(), attention.head_size};

    ClipTensors result{{}, attention.scale()};
    result.tensors.push_back(transposed("features", features));
    result.tensors.push_back({"encoder",
                              {states.rows(), states.columns()},
                              {states.flat().begin(), states.flat().end()}});
    auto [keys, values] = source.to_floats(states.rows());
    result.tensors.push_back({"cross_k", shape, std::move(keys)});
    result.tensors.push_back({"cross_v", shape, std::move(values)});
    return result;
}

}  // namespace earful::whisper
