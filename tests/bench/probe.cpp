// Shows the benchmarks what the command line hides, as one JSON list for each file:
//
//     earful-probe windows MODEL FILE...    each window's [start, end] pieces, in samples
//     earful-probe f32|int8 MODEL FILE...   the tokens of one English pass over the whole clip
//     earful-probe logits MODEL FILE...     in f32, after each of `forced` in an English text
//     earful-probe align MODEL FILE TEXT    in f32, each word's [start, end] in seconds
//     earful-probe time MODEL FILE TOKENS   in int8, the seconds to write so many tokens at most,
//     and the tokens
//     earful-probe speakers f32|int8 FILE   the classes of its first 10 s, and its first 4 s as a
//     print earful-probe product ROWS INPUTS OUTPUTS   a linear layer's least seconds, in int8 and
//     f32

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <string>
#include <vector>

#include "features/kaldi_fbank.h"
#include "helpers/data.h"
#include "helpers/forced_logits.h"
#include "models/hub/catalogue.h"
#include "models/layers/linear.h"
#include "models/speech/families.h"
#include "models/voice/detectors.h"
#include "models/voice/speakers/networks.h"
#include "pipeline/files/window_stream.h"
#include "pipeline/transcript/spread_words.h"
#include "support/error.h"

namespace earful {
namespace {

std::vector<float> samples_in(const char* file) {
    Observer silent;
    AudioReader audio(file, silent, Cancellation::never());
    std::vector<float> samples;
    for (auto block = audio.read(); !block.empty(); block = audio.read())
        samples.insert(samples.end(), block.begin(), block.end());
    return samples;
}

void print_windows(const std::string& model, std::span<char*> files) {
    Observer silent;
    const Cancellation& never = Cancellation::never();
    Compute compute(Precision::int8);
    const Capabilities can = find_recogniser(model, silent, never)->capabilities();
    const auto limits = WindowLimits::suited_to(can, can.longest_clip);
    const auto detector = load_detector(default_for(Duty::gate), compute, silent, never);
    if (detector.name == builtin_detector) fail("the gate's weights are missing");
    for (const char* file : files) {
        AudioReader audio(file, silent, never);
        std::vector<std::vector<std::array<Samples, 2>>> windows;
        const auto note = [&](const LaneWindow& one) {
            auto& pieces = windows.emplace_back();
            for (const auto& [source, speech, masked] : one.window.pieces()) {
                pieces.push_back({source.start, source.end});
            }
        };
        for_each_window(audio, *detector.model, limits, note, [] {});
        fmt::print("{}\n", windows);
    }
}

void print_tokens(Precision precision, const std::string& model, std::span<char*> files) {
    Context context;
    Observer silent;
    const Cancellation& never = Cancellation::never();
    Compute compute(precision);
    const auto recogniser = find_recogniser(model, silent, never)->load(compute, never);
    DecodeRequest request;
    request.language = "en";
    for (const char* file : files) {
        const auto clip = recogniser->open_clip();
        clip->append(samples_in(file));
        fmt::print("{}\n", clip->decode(request, context).tokens);
    }
}

void print_logits(const std::string& model, std::span<char*> files) {
    const std::vector<Token> forced{101, 57, 88, 140, 63};
    Compute compute(Precision::f32);
    for (const char* file : files)
        fmt::print("{}\n", test::forced_logits(model, compute, samples_in(file), forced));
}

void print_alignment(const std::string& model, const char* file, std::string_view text) {
    Context context;
    Observer silent;
    const Cancellation& never = Cancellation::never();
    Compute compute(Precision::f32);
    auto words = spread_words(text, {});
    find_aligner(model, silent, never)
        ->load(compute, never)
        ->align(samples_in(file), words, context);
    std::vector<std::array<double, 2>> times;
    times.reserve(words.size());
    for (const Word& word : words)
        times.push_back({to_seconds(word.time.start), to_seconds(word.time.end)});
    fmt::print("{}\n", times);
}

void print_time(const std::string& model, const char* file, std::size_t most_tokens) {
    Context context;
    Observer silent;
    const Cancellation& never = Cancellation::never();
    Compute compute(Precision::int8, 2);
    const auto recogniser = find_recogniser(model, silent, never)->load(compute, never);
    const auto clip = recogniser->open_clip();
    clip->append(samples_in(file));
    DecodeRequest request;
    request.language = "en";
    request.most_tokens = most_tokens;
    const auto began = std::chrono::steady_clock::now();
    const auto tokens = clip->decode(request, context).tokens;
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - began;
    fmt::print("[{}, {}]\n", taken.count(), tokens);
}

void print_speaker_outputs(Precision precision, const char* file) {
    Compute compute(precision);
    const auto networks = speakers::load_networks(compute, Context());
    std::vector<float> samples = samples_in(file);
    samples.resize(speakers::window_length);
    const std::span<const float> window(samples);
    std::vector<float> features;
    KaldiFbank().push(window.first(milliseconds(4000)), features);
    fmt::print("[{}, {}]\n", networks->segmenter.classify({&window, 1}).front(),
               networks->embedder.embed({features, KaldiFbank::bins}));
}

void print_product_times(std::size_t rows, std::size_t inputs, std::size_t outputs) {
    const auto weights = test::noise(outputs * inputs, 1);
    const auto input = test::noise(rows * inputs, 2);
    Matrix output(rows, outputs);
    const auto least_seconds = [&](Precision precision) {
        Compute compute(precision, 2);
        const Linear layer(rows_source({weights, inputs}), compute, Quantise::coarsely);
        std::array<std::chrono::duration<double>, 20> times{};
        for (auto& taken : times) {
            const auto began = std::chrono::steady_clock::now();
            layer.apply({input, inputs}, output.view());
            taken = std::chrono::steady_clock::now() - began;
        }
        return std::ranges::min(times).count();
    };
    fmt::print("{}\n", std::array{least_seconds(Precision::int8), least_seconds(Precision::f32)});
}

}  // namespace
}  // namespace earful

int main(int count, char** arguments) try {
    using namespace earful;
    const std::span all(arguments, static_cast<std::size_t>(count));
    const std::string mode = all.size() >= 4 ? all[1] : "";
    if (mode == "windows") {
        print_windows(all[2], all.subspan(3));
    } else if (mode == "align" && all.size() == 5) {
        print_alignment(all[2], all[3], all[4]);
    } else if (mode == "logits") {
        print_logits(all[2], all.subspan(3));
    } else if (mode == "time" && all.size() == 5) {
        print_time(all[2], all[3], std::stoul(all[4]));
    } else if (mode == "speakers") {
        print_speaker_outputs(all[2] == std::string("f32") ? Precision::f32 : Precision::int8,
                              all[3]);
    } else if (mode == "product" && all.size() == 5) {
        print_product_times(std::stoul(all[2]), std::stoul(all[3]), std::stoul(all[4]));
    } else if (mode == "f32" || mode == "int8") {
        print_tokens(mode == "f32" ? Precision::f32 : Precision::int8, all[2], all.subspan(3));
    } else {
        fail(
            "usage: earful-probe windows|f32|int8|logits|time|align MODEL FILE...\n"
            "       earful-probe speakers f32|int8 FILE\n"
            "       earful-probe product ROWS INPUTS OUTPUTS");
    }
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
