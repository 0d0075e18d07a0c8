#include "pipeline/live/recordings.h"

#include "audio/audio_store.h"
#include "audio/mix.h"
#include "helpers/catch.h"
#include "helpers/data.h"
#include "pipeline/live/pauses.h"
#include "pipeline/transcript/formats/transcript_reader.h"
#include "support/platform/system.h"

namespace earful::test {
namespace fs = std::filesystem;
using Paths = std::vector<fs::path>;

TEST_CASE("a pause shrinks to a second of silence, however the audio is cut up", "[live]") {
    Pauses pauses;
    pauses.set_paused(true, milliseconds(2000));
    pauses.set_paused(false, milliseconds(2300));
    pauses.set_paused(true, milliseconds(4000));
    pauses.set_paused(true, milliseconds(5000));
    pauses.set_paused(false, milliseconds(9000));

    const Samples chunk = GENERATE(160, 4001, 160'000);
    std::array<Samples, 3> totals{};
    for (Samples done = 0; done < milliseconds(10'000);) {
        const auto run = pauses.first_run({done, std::min(done + chunk, milliseconds(10'000))});
        totals.at(static_cast<std::size_t>(run.fate)) += run.length;
        done += run.length;
    }
    CHECK(totals == std::array{milliseconds(4700), milliseconds(1300), milliseconds(4000)});
}

TEST_CASE("a recording that a crash cut short is completed, and moves with its audio", "[live]") {
    const TemporaryFolder folder;
    const std::string whole = read_file(fixture("formats/events-v1.jsonl"), 4096);
    const fs::path events = folder.write("call.jsonl", whole + R"({"type": "comm)");
    folder.write("its transcript was renamed.jsonl", whole);
    mark_unfinished(events);
    for (const char* name : {"call.microphone.wav", "call.system.wav"})
        fs::copy(fixture("clip.wav"), folder.path() / name);
    REQUIRE(unfinished_recordings(folder.path()) == Paths{events});

    const Transcript transcript = read_transcript(finish_recording(events).string());
    CHECK(transcript.segments.at(0).text == " Hello there.");
    CHECK(unfinished_recordings(folder.path()).empty());

    const TemporaryFolder elsewhere;
    const Paths moved{elsewhere.path() / "call.microphone.wav",
                      elsewhere.path() / "call.system.wav"};
    for (const fs::path& path : moved) fs::rename(folder.path() / path.filename(), path);
    CHECK(audio_of(transcript, elsewhere.path() / "call.json") == moved);
    CHECK(audio_of(transcript, folder.path() / "call.json").empty());
}

TEST_CASE("a recording goes on when it cannot be marked", "[live]") {
    const TemporaryFolder folder;
    CHECK_NOTHROW(mark_unfinished(folder.write("not a folder", "") + "/call.jsonl"));
}

TEST_CASE("tracks are summed into a store that is read from any place", "[audio]") {
    const TemporaryFolder folder;
    std::vector<float> expected = read_audio(fixture("clip.wav"));
    for (float& sample : expected) sample = std::clamp(2 * sample, -1.0F, 1.0F);
    AudioStore store(folder.path());
    mix_files(Paths(2, fixture("clip.wav")), 0, Cancellation::never(),
              [&](auto samples) { store.append(samples); });
    REQUIRE(store.length() == std::ssize(expected));

    std::vector<float> tail(expected.size());
    tail.resize(store.read(1234, tail));
    CHECK(largest_difference(tail, std::span(expected).subspan(1234)) < 1e-4F);
    const float loudest = std::max(std::ranges::max(expected), -std::ranges::min(expected));
    CHECK(std::abs(std::ranges::max(store.peaks({0, store.length()}, 7)) - loudest) < 1e-4F);
    if (!on_windows) CHECK(fs::is_empty(folder.path()));  // There it is hidden, until it is closed.
}

}  // namespace earful::test
