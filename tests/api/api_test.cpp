#include <earful/live.h>
#include <earful/speech.h>
#include <earful/transcriber.h>

#include "helpers/catch.h"
#include "helpers/data.h"
#include "support/platform/file.h"

namespace earful::test {

TEST_CASE("the library reads and writes a stored transcript unchanged", "[api]") {
    const auto path = fixture("formats/transcript-v1.json");
    const TemporaryFolder folder;
    const auto transcript = v1::Transcript::read(path);
    const auto copy = folder.write("copy.json", transcript.format("json"));
    CHECK(read_file(copy, 65'536) == read_file(path, 65'536));
    CHECK_THROWS_AS(transcript.format("pdf"), v1::Error);
    CHECK_THROWS_AS(v1::Transcript::read("absent.json"), v1::Error);
}

TEST_CASE("a transcriber is still of use after an error and a cancellation", "[api]") {
    v1::Transcriber transcriber(
        {.model = fixture("models/whisper-80"), .language = "en", .vad = "none"});
    const std::string clip = fixture("clip.wav");
    const v1::Transcript first = transcriber.transcribe(clip);
    CHECK(first.duration > 1);
    CHECK(first.segments.size() + first.gaps.size() > 0);
    CHECK_THROWS_AS(transcriber.transcribe("absent.wav"), v1::Error);
    CHECK_THROWS_AS(transcriber.transcribe(clip, [](double) { return false; }), v1::Cancelled);
    CHECK(transcriber.transcribe(clip).format("json") == first.format("json"));
}

TEST_CASE("a transcriber refuses more speakers than it can tell apart", "[api]") {
    CHECK_THROWS_WITH(
        v1::Transcriber({.model = fixture("models/whisper-80"), .speaker_count = 101}),
        mentions("up to 100"));
}

TEST_CASE("the library finds speech within the limits that it is given", "[api]") {
    const std::string sample = fixture("../../assets/sample.flac");
    const auto found = v1::find_speech(sample, {.max_segment = 2, .vad = "builtin"});
    CHECK(found.size() >= 3);
    for (const v1::Speech& speech : found) CHECK(speech.end - speech.start <= 2.001);
    CHECK_THROWS_AS(v1::find_speech(sample, {.preset = "unknown"}), v1::Error);
    CHECK_THROWS_AS(v1::find_speech(sample, {.threshold = 7, .vad = "builtin"}), v1::Error);
}

TEST_CASE("pushed audio is still worked through after a stop", "[api]") {
    v1::Live live({.model = fixture("models/whisper-80"),
                   .language = "en",
                   .vad = "builtin",
                   .push_rate = 16'000});
    const auto audio = read_audio(fixture("../../assets/sample.flac"));
    in_chunks(audio, 1600, [&](auto chunk) { live.push(chunk); });
    live.stop();
    double heard = 0;
    while (const auto events = live.next(1)) {
        for (const v1::LiveEvent& event : *events) heard = std::max(heard, event.end);
    }
    // The second sentence. A random model takes some of its speech for silence.
    CHECK(heard > 4.5);
    CHECK(heard <= static_cast<double>(audio.size()) / 16'000);
}

}  // namespace earful::test
