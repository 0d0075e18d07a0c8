#include "pipeline/live/recorder.h"

#include <nlohmann/json.hpp>

#include "helpers/catch.h"
#include "helpers/data.h"
#include "pipeline/transcript/formats/json.h"

namespace earful::test {
namespace {

constexpr std::size_t small_file = 4096;

Word word(const std::string& text, int start, int end) {
    return {text, {milliseconds(start), milliseconds(end)}, 0.5F, {}};
}

std::vector<LiveEvent> call() {
    const SourceInfo microphone{"usb", DeviceKind::microphone, 48'000};
    const SourceInfo system{"speakers.monitor", DeviceKind::system, 44'100};
    return {ListeningEvent{{microphone, system}, "whisper-base", Precision::int8, "firered-stream"},
            DraftEvent{"system", 0, " Hello the"},
            CommitEvent{"system", 0, "en", {word(" Hello", 400, 900)}},
            CommitEvent{"microphone", 1, "ja", {word("\"はい\"\n", 1000, 1300)}},
            CommitEvent{"system", 0, "en", {word(" there.", 900, 1200), word(" So", 1300, 1500)}},
            EndEvent{"system", 0, {milliseconds(400), milliseconds(1600)}},
            GapEvent{"microphone", {milliseconds(9000), milliseconds(11'500)}, "device lost"}};
}

}  // namespace

TEST_CASE("version 1 of live events is written as it was stored", "[formats]") {
    std::string lines;
    for (const LiveEvent& event : call()) lines += to_json(event);
    CHECK(lines == read_file(fixture("formats/events-v1.jsonl"), small_file));
}

TEST_CASE("a recording has a line for each turn and a segment for each sentence", "[live]") {
    const TemporaryFolder folder;
    Recorder recorder((folder.path() / "call").string(),
                      std::vector{DeviceKind::microphone, DeviceKind::system});
    for (const LiveEvent& event : call()) recorder.write(event);
    CHECK(read_file(folder.path() / "call.txt", small_file) ==
          "system: Hello there. So\nmicrophone: \"はい\"");

    recorder.finish(recorder.transcript());
    const auto saved = nlohmann::json::parse(read_file(folder.path() / "call.json", small_file));
    REQUIRE(saved.at("segments").size() == 3);
    CHECK(saved.at("segments").at(0).at("text") == "Hello there.");
    CHECK(saved.at("segments").at(1).at("speaker") == "microphone");
    CHECK(saved.at("gaps").at(0).at("end") == 11.5);
}

TEST_CASE("a recording takes a free name, and goes on in a new file when one is full", "[live]") {
    const TemporaryFolder folder;
    const auto earlier = folder.write("talk.wav", "earlier");
    Recorder recorder((folder.path() / "talk").string(), std::vector{DeviceKind::microphone}, {},
                      2000);
    const auto audio = tone(440, sample_rate, 3000);
    in_chunks(audio, 1000, [&](auto part) { recorder.write(0, part); });

    CHECK(read_file(earlier, small_file) == "earlier");
    auto saved = read_audio(folder.path() / "talk-2.wav");
    const auto rest = read_audio(folder.path() / "talk-2.2.wav");
    saved.insert(saved.end(), rest.begin(), rest.end());
    CHECK(largest_difference(saved, audio) < 1e-4);
}

}  // namespace earful::test
