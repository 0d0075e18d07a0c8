#include <fstream>

#include "features/cmvn.h"
#include "features/kaldi_fbank.h"
#include "helpers/catch.h"
#include "helpers/data.h"
#include "models/kernels/cpu.h"
#include "models/voice/detectors.h"
#include "models/voice/fsmn_detector.h"
#include "models/voice/tapped_fsmn.h"
#include "pipeline/gate/gate.h"

namespace earful::test {
namespace {

NamedDetector load(const std::string& name, Compute& compute) {
    Observer silent;
    return load_detector(name, compute, silent, Cancellation::never());
}

Gate makers_gate(const DetectorModel& model, const DetectorOptions& options = {}) {
    return {model.open(options), model.trained_for_streaming()
                                     ? make_streaming_segmenter(streaming_rules)
                                     : make_offline_segmenter(offline_rules)};
}

Gate::Findings run(Gate gate, std::span<const float> audio, std::size_t chunk) {
    Gate::Findings all;
    const auto keep = [&](const Gate::Findings& found) {
        all.probabilities.insert(all.probabilities.end(), found.probabilities.begin(),
                                 found.probabilities.end());
        all.segments.insert(all.segments.end(), found.segments.begin(), found.segments.end());
    };
    in_chunks(audio, chunk, [&](std::span<const float> part) { keep(gate.push(part)); });
    keep(gate.finish());
    return all;
}

std::vector<double> boundaries(const std::vector<SpeechSegment>& segments) {
    std::vector<double> seconds;
    for (const auto& [time, tail] : segments) {
        seconds.insert(seconds.end(), {to_seconds(time.start), to_seconds(time.end)});
    }
    return seconds;
}

std::vector<double> boundaries(const std::filesystem::path& labels) {
    std::ifstream file(labels);
    std::vector<double> seconds;
    std::string label;
    for (double start = 0, end = 0; file >> start >> end >> label;) {
        seconds.insert(seconds.end(), {start, end});
    }
    return seconds;
}

}  // namespace

TEST_CASE("an FSMN from torch.save matches torch at any block and chunk size", "[vad]") {
    Compute compute(GENERATE(Precision::f32, Precision::int8), 2,
                    *GENERATE(from_range(supported_kernels())));
    const auto block = GENERATE(as<std::size_t>{}, 1, 5, 1000);
    CAPTURE(compute.precision(), compute.kernels().name, block);
    const auto detector = load(fixture("models/fsmn"), compute);
    const auto audio = read_audio(fixture("clip.wav"));
    const auto probabilities = [&](std::size_t chunk) {
        return run({detector.model->open({.block_frames = block}),
                    make_offline_segmenter(offline_rules)},
                   audio, chunk)
            .probabilities;
    };
    const auto whole = probabilities(audio.size());
    const Checkpoint expected({fixture("models/fsmn/expected.safetensors")});
    CHECK(largest_difference(whole, expected.read("probabilities", {168})) < 2e-4);
    CHECK(largest_difference(probabilities(77), whole) == 0);
}

TEST_CASE("audio shorter than a frame, or than the lookahead, is judged whole", "[vad]") {
    Compute compute(Precision::int8, 1);
    const auto detector = load(fixture("models/fsmn"), compute);
    CHECK(run(makers_gate(*detector.model), noise(399, 1), 50).probabilities.empty());
    CHECK(run(makers_gate(*detector.model), noise(720, 1), 50).probabilities.size() == 3);
}

TEST_CASE("with less lookahead, a frame is judged in time, as if the audio ended there", "[vad]") {
    Compute compute(Precision::int8, 1);
    const auto detector = load(fixture("models/fsmn"), compute);
    const auto audio = read_audio(fixture("clip.wav"));
    const auto lookahead = GENERATE(as<std::size_t>{}, 0, 3, 9);
    const auto stream = detector.model->open({.lookahead = lookahead});
    constexpr std::size_t frames = 100;
    const auto heard = std::span(audio).first((frames - 1) * detector_hop + detector_frame);
    std::vector<float> early;
    stream->push(heard, early);
    REQUIRE(early.size() >= frames - lookahead);
    CHECK(early.back() ==
          run(makers_gate(*detector.model), heard, 999).probabilities.at(early.size() - 1));

    stream->push(std::span(audio).subspan(heard.size()), early);
    stream->finish(early);
    CHECK(early.size() == 168);
}

TEST_CASE("the built-in gate waits 200 ms at most, and hears soft speech but no silence", "[vad]") {
    Compute compute(GENERATE(Precision::f32, Precision::int8), 1);
    const auto detector = load(builtin_detector, compute);
    const float gain = GENERATE(1.0F, 0.01F, 0.0F);
    auto audio = read_audio(fixture("clip.wav"));
    for (float& sample : audio) sample *= gain;
    std::vector<float> probabilities;
    detector.model->open({.block_frames = 1})->push(audio, probabilities);
    CHECK(std::ssize(audio) - std::ssize(probabilities) * detector_hop - detector_frame <=
          milliseconds(200));
    const auto speech = std::ranges::count_if(probabilities, [](float p) { return p > 0.5F; });
    CHECK((gain > 0 ? speech > 100 : std::ranges::max(probabilities) < 0.2F));
}

TEST_CASE("the voice check changes no probability, at any block size", "[vad][shared]") {
    const auto model = shared("models/FireRedTeam/FireRedVAD/VAD");
    if (!model) return;
    Compute compute(Precision::int8, 2);
    CHECK_FALSE(load(fixture("models/fsmn"), compute).model->has_voice_check());
    const auto detector = load(model->string(), compute);
    REQUIRE(detector.model->has_voice_check());
    const auto audio = read_audio(fixture("clip.wav"));
    const auto rows = [&](std::size_t block, bool checks_voices) {
        return run(makers_gate(*detector.model,
                               {.block_frames = block, .checks_voices = checks_voices}),
                   audio, 999)
            .probabilities;
    };
    const auto plain = rows(384, false);
    const auto checked = rows(384, true);
    CHECK(largest_difference(rows(7, true), checked) == 0);
    for (std::size_t t = 0; t < plain.size(); ++t) REQUIRE(checked.at(2 * t) == plain[t]);
}

TEST_CASE("edges are corrected alike at any block size, and with the check", "[vad][shared]") {
    const auto model = shared("models/FireRedTeam/FireRedVAD/VAD");
    if (!model) return;
    Compute compute(Precision::int8, 2);
    const auto detector = load(model->string(), compute);
    const auto audio = read_audio(fixture("clip.wav"));
    const auto rows = [&](const DetectorOptions& options) {
        return run(makers_gate(*detector.model, options), audio, 999).probabilities;
    };
    const auto raised = rows({.corrects_edges = true});
    const auto checked = rows({.block_frames = 7, .checks_voices = true, .corrects_edges = true});
    CHECK(largest_difference(rows({}), raised) > 0.02F);
    for (std::size_t t = 0; t < raised.size(); ++t) REQUIRE(checked.at(2 * t) == raised[t]);
}

TEST_CASE("FireRedVAD gives the golden probabilities and segments", "[vad][shared]") {
    const auto data = shared("data/vad");
    const auto models = shared("models/FireRedTeam/FireRedVAD");
    if (!data || !models) return;
    const bool causal = GENERATE(false, true);
    const std::string golden = causal ? "stream" : "vad";
    Compute compute(GENERATE(Precision::f32, Precision::int8), 2);
    const auto chunk = GENERATE(as<std::size_t>{}, 1, 1601, 1'000'000);
    CAPTURE(causal, compute.precision(), chunk);

    const auto detector = load((*models / (causal ? "Stream-VAD" : "VAD")).string(), compute);
    const auto found =
        run(makers_gate(*detector.model), read_audio(*data / "ami/dev01.flac"), chunk);
    CHECK(largest_difference(found.probabilities,
                             read_npy(*data / ("golden/dev01.probs_" + golden + ".npy"))) < 2e-4);
    CHECK(boundaries(found.segments) ==
          boundaries(*data / ("golden/dev01.segments_" + golden + ".txt")));
}

TEST_CASE("quantised, FireRedVAD stays near the golden probabilities", "[vad][shared]") {
    const auto data = shared("data/vad");
    const auto model = shared("models/FireRedTeam/FireRedVAD/VAD");
    if (!data || !model) return;
    Compute compute(Precision::int8, 2, *GENERATE(from_range(supported_kernels())));
    CAPTURE(compute.kernels().name);
    const auto detector = load_fsmn_detector(*model / "model.safetensors", *model / "cmvn.ark",
                                             compute, Quantise::allowed);
    const auto found = run(makers_gate(*detector), read_audio(*data / "ami/dev01.flac"), 1601);
    CHECK(largest_difference(found.probabilities, read_npy(*data / "golden/dev01.probs_vad.npy")) <
          0.05);
}

TEST_CASE("the event model gives the golden probabilities", "[vad][shared]") {
    const auto data = shared("data/vad");
    const auto model = shared("models/FireRedTeam/FireRedVAD/AED");
    if (!data || !model) return;
    std::vector<float> features;
    KaldiFbank().push(read_audio(*data / "ami/dev01.flac"), features);
    Cmvn(*model / "cmvn.ark", KaldiFbank::bins).apply(features);

    Compute compute(Precision::int8, 2);
    const TappedFsmn network(Checkpoint({*model / "model.safetensors"}), KaldiFbank::bins, compute,
                             Quantise::never);
    auto state = network.start({});
    CHECK(largest_difference(network.advance(state, {features, KaldiFbank::bins}, true).flat(),
                             read_npy(*data / "golden/dev01.probs_aed.npy")) < 2e-4);
}

TEST_CASE("the built-in gate finds speech in noise, at any level", "[vad]") {
    const float gain = GENERATE(1.0F, 0.03F);
    CAPTURE(gain);
    // FireRedVAD puts its speech from 0.71 to 8.81 s.
    const auto speech = read_audio(fixture("../../assets/sample.flac"));
    constexpr std::size_t lead = 5 * std::size_t{sample_rate};
    auto audio = noise(speech.size() + 2 * lead, 1, 0.01F * gain);
    for (std::size_t i = 0; i < speech.size(); ++i) audio[lead + i] += gain * speech[i];

    Compute compute(Precision::f32, 1);
    const auto detector = load(builtin_detector, compute);
    const auto segments = run(makers_gate(*detector.model), audio, 1000).segments;
    REQUIRE_FALSE(segments.empty());
    CHECK(std::abs(segments.front().voiced().start - milliseconds(5710)) < milliseconds(100));
    // The last word fades into the noise.
    CHECK(std::abs(segments.back().voiced().end - milliseconds(13810)) < milliseconds(200));
}

}  // namespace earful::test
