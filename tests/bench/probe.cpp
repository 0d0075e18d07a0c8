// Shows the benchmarks what the command line hides, as one JSON list for each file:
//
//     earful-probe windows MODEL FILE...    each window's [start, end] pieces, in samples
//     earful-probe f32|int8 MODEL FILE...   the tokens of one English pass over the whole clip

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <cstdio>
#include <string>
#include <vector>

#include "models/families.h"
#include "models/vad/detectors.h"
#include "pipeline/batch/window_stream.h"
#include "support/error.h"

namespace earful {
namespace {

void print_windows(const std::string& model, std::span<char*> files) {
    Observer silent;
    const Cancellation& never = Cancellation::never();
    Compute compute(Precision::int8);
    const Samples length = find_recogniser(model, silent, never)->capabilities().longest_clip;
    const auto detector = load_detector(default_model(Role::gate), compute, silent, never);
    if (detector.name == builtin_detector) fail("the gate's weights are missing");
    for (const char* file : files) {
        AudioReader audio(file, silent, never);
        std::vector<std::vector<std::array<Samples, 2>>> windows;
        const auto note = [&](const LaneWindow& one) {
            auto& pieces = windows.emplace_back();
            for (const auto& [source, speech] : one.window.pieces()) {
                pieces.push_back({source.start, source.end});
            }
        };
        for_each_window(audio, *detector.model, length, note, [] {});
        fmt::print("{}\n", windows);
    }
}

void print_tokens(Precision precision, const std::string& model, std::span<char*> files) {
    Observer silent;
    const Cancellation& never = Cancellation::never();
    Compute compute(precision);
    const auto recogniser = find_recogniser(model, silent, never)->load(compute, never);
    DecodeRequest request;
    request.language = "en";
    for (const char* file : files) {
        AudioReader audio(file, silent, never);
        const auto clip = recogniser->open_clip();
        for (auto block = audio.read(); !block.empty(); block = audio.read()) clip->append(block);
        fmt::print("{}\n", recogniser->decode(*clip, request, never).tokens);
    }
}

}  // namespace
}  // namespace earful

int main(int count, char** arguments) try {
    using namespace earful;
    const std::span all(arguments, static_cast<std::size_t>(count));
    const std::string mode = all.size() >= 4 ? all[1] : "";
    if (mode == "windows") {
        print_windows(all[2], all.subspan(3));
    } else if (mode == "f32" || mode == "int8") {
        print_tokens(mode == "f32" ? Precision::f32 : Precision::int8, all[2], all.subspan(3));
    } else {
        fail("usage: earful-probe windows|f32|int8 MODEL FILE...");
    }
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
