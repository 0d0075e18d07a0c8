#include "features/cmvn.h"
#include "features/kaldi_fbank.h"
#include "features/leveller.h"
#include "features/whisper_log_mel.h"
#include "helpers/catch.h"
#include "helpers/data.h"
#include "models/checkpoint/checkpoint.h"
#include "models/kernels/matrix.h"
#include "support/platform/file.h"

namespace earful::test {
namespace {

std::vector<float> fbank_in_chunks(std::span<const float> audio, std::size_t chunk) {
    KaldiFbank fbank;
    std::vector<float> frames;
    in_chunks(audio, chunk, [&](std::span<const float> part) { fbank.push(part, frames); });
    return frames;
}

}  // namespace

TEST_CASE("fbank matches kaldi-native-fbank at any chunk size", "[features]") {
    const auto audio = read_audio(fixture("clip.wav"));
    const Checkpoint expected({fixture("models/fsmn/expected.safetensors")});
    const auto whole = fbank_in_chunks(audio, audio.size());
    CHECK(largest_difference(whole, expected.read("fbank", expected.shape("fbank", 2))) < 5e-3);

    const auto chunk = GENERATE(as<std::size_t>{}, 1, 159, 160, 161, 400, 4096);
    CAPTURE(chunk);
    CHECK(largest_difference(fbank_in_chunks(audio, chunk), whole) == 0);
}

TEST_CASE("fbank gives a frame only for a whole window", "[features]") {
    CHECK(fbank_in_chunks(noise(399, 1), 100).empty());
    CHECK(fbank_in_chunks(noise(559, 1), 100).size() == KaldiFbank::bins);
    CHECK(fbank_in_chunks(noise(560, 1), 100).size() == 2 * KaldiFbank::bins);
}

TEST_CASE("fbank and CMVN match the golden frames of a meeting", "[features][shared]") {
    const auto data = shared("data/vad");
    const auto statistics = shared("models/FireRedTeam/FireRedVAD/VAD/cmvn.ark");
    if (!data || !statistics) return;
    auto audio = read_audio(*data / "ami/dev01.flac");
    audio.resize(49 * KaldiFbank::hop + KaldiFbank::frame_length);

    auto frames = fbank_in_chunks(audio, GENERATE(as<std::size_t>{}, 1, 161, 100000));
    CHECK(largest_difference(frames, read_npy(*data / "golden/dev01.fbank50.npy")) < 5e-3);
    Cmvn(*statistics, KaldiFbank::bins).apply(frames);
    CHECK(largest_difference(frames, read_npy(*data / "golden/dev01.cmvn50.npy")) < 2e-3);
}

TEST_CASE("damaged CMVN statistics are refused by name", "[features]") {
    const TemporaryFolder folder;
    const auto whole = fixture("models/fsmn/cmvn.ark");
    const auto cut = folder.write("cut.ark", read_file(whole, 4096).substr(0, 700));
    CHECK_THROWS_WITH(Cmvn(cut, 80), mentions("cut.ark"));
    CHECK_THROWS_WITH(Cmvn(whole, 40), mentions("40 bins"));
}

TEST_CASE("a log-mel frame is the same whichever part it is analysed in", "[features]") {
    constexpr std::size_t padded = 16000;
    const WhisperLogMel log_mel(80);
    const auto clip = noise(GENERATE(as<std::size_t>{}, 0, 1, 199, 8001, 15900, 16000), 2, 0.1F);
    CAPTURE(clip.size());

    auto explicit_silence = clip;
    explicit_silence.resize(padded);
    std::vector<float> whole(padded / WhisperLogMel::hop * log_mel.bins());
    log_mel.analyse(explicit_silence, padded, 0, whole);

    std::vector<float> parts(whole.size());
    const MatrixView rows(parts, log_mel.bins());
    for (std::size_t t = 0; t < rows.rows(); ++t) log_mel.analyse(clip, padded, t, rows.row(t));
    CHECK(largest_difference(parts, whole) == 0);
}

TEST_CASE("the leveller raises soft sound, and leaves loud sound and a room's noise",
          "[features]") {
    const auto gain_of = [](float amplitude, float hiss, std::size_t chunk) {
        auto audio = noise(24'003, 1, hiss);
        const auto voice = tone(400, 16000, 8000, amplitude);
        std::transform(voice.begin(), voice.end(), audio.end() - 8000, audio.end() - 8000,
                       std::plus{});
        Leveller leveller;
        std::vector<float> block;
        in_chunks(audio, chunk, [&](auto part) { leveller.push(part, block); });
        leveller.finish(block);
        return block.at(0) / audio.at(24'000);
    };
    CHECK(gain_of(0.2F, 1e-5F, 100) == 1);
    CHECK(gain_of(0.002F, 1e-3F, 100) < 1.1F);
    CHECK(gain_of(0.002F, 1e-5F, 100) > 20);
    CHECK(gain_of(0.002F, 1e-5F, 100) == gain_of(0.002F, 1e-5F, 4097));
}

}  // namespace earful::test
