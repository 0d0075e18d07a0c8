#include "helpers/catch.h"
#include "helpers/data.h"
#include "pipeline/speakers/known_voices.h"
#include "pipeline/speakers/stitching.h"
#include "pipeline/transcript/speaker_edits.h"
#include "pipeline/transcript/speaker_turns.h"
#include "support/text.h"

namespace earful::test {
namespace {

/// Three seconds of a person, whose prints are about as alike as real ones.
speakers::Remark remark_by(unsigned person, unsigned take, speakers::Frames frames = {}) {
    speakers::Remark remark{frames, {}, true, 3};
    const auto voice = noise(remark.rounded.size(), person, 20);
    const auto chance = noise(remark.rounded.size(), 1000 + take, 12);
    for (std::size_t i = 0; i < voice.size(); ++i)
        remark.rounded.at(i) =
            static_cast<std::int8_t>(std::clamp(voice[i] + chance[i], -127.0F, 127.0F));
    return remark;
}

/// Windows that follow each other, in each of which one of the people talks throughout.
std::vector<speakers::Observation> round_table(unsigned people, unsigned windows) {
    std::vector<speakers::Observation> all;
    for (unsigned i = 0; i < windows; ++i) {
        speakers::LocalVoice voice{{}, {remark_by(i % people, i)}};
        voice.activity.fill(255);
        all.push_back({0, static_cast<std::int64_t>(i * speakers::window_frames), {voice}});
    }
    return all;
}

/// Each word lasts 300 ms, and "|" is a pause as long.
Transcript saying(std::string_view text) {
    Transcript transcript;
    Transcript::Segment& segment = transcript.segments.emplace_back();
    for (const std::string& word : split(text, ' ')) {
        const Interval time{segment.time.end, segment.time.end + milliseconds(300)};
        segment.time.end = time.end;
        if (word != "|") segment.words.push_back({' ' + word, time, 1, {}});
    }
    segment.text = text_of(segment.words);
    return transcript;
}

SpeakerTurn turn_of(const char* speaker, int from, int to) {
    return {{milliseconds(from), milliseconds(to)}, speaker};
}

std::string dialogue_of(std::string_view text, const std::vector<SpeakerTurn>& turns) {
    Transcript transcript = saying(text);
    label_speakers(transcript, turns);
    std::vector<std::string> parts;
    parts.reserve(transcript.segments.size());
    for (const Transcript::Segment& segment : transcript.segments)
        parts.push_back(segment.speaker + ':' + segment.text);
    return join(parts, " / ");
}

}  // namespace

TEST_CASE("clustering counts people, and each keeps one label", "[speakers]") {
    const unsigned count = GENERATE(1U, 2U, 7U);
    const auto windows = round_table(count, GENERATE(21U, 280U));  // The second fills the pool.
    const auto people = speakers::find_people(windows, {});
    REQUIRE(people.size() == count);
    const auto runs = speakers::stitch(windows, people);
    REQUIRE(runs.size() == (count == 1 ? 1 : windows.size()));
    for (std::size_t i = count; i < runs.size(); ++i)
        REQUIRE(runs[i].person == runs[i - count].person);
}

TEST_CASE("an odd word that someone says again and again is no further person", "[speakers]") {
    auto windows = round_table(2, 1000);
    speakers::Remark odd = remark_by(0, 2000);
    const auto oddness = noise(odd.rounded.size(), 7, 38);
    for (std::size_t i = 0; i < oddness.size(); ++i)
        odd.rounded.at(i) = static_cast<std::int8_t>(
            std::clamp(static_cast<float>(odd.rounded.at(i)) + oddness[i], -127.0F, 127.0F));
    odd.seconds = 1.2F;
    for (std::size_t i = 0; i < 30; ++i) windows[30 * i].voices[0].remarks = {odd};
    CHECK(speakers::find_people(windows, {}).size() == 2);
}

TEST_CASE("a number or a range of speakers is kept", "[speakers]") {
    const auto windows = round_table(4, 16);
    const auto found = [&](std::size_t fewest, std::size_t most) {
        return speakers::find_people(windows, {fewest, most}).size();
    };
    CHECK(std::array{found(2, 2), found(1, 3), found(2, 9), found(6, 6), found(99, 99)} ==
          std::array<std::size_t, 5>{2, 3, 4, 6, 16});
    CHECK(speakers::find_people({}, {2, 2}).empty());
}

TEST_CASE("voices in two channels are two people, however alike", "[speakers]") {
    auto windows = round_table(1, 8);
    for (std::size_t i = 4; i < windows.size(); ++i) windows[i].lane = 1;
    CHECK(speakers::find_people(windows, {}).size() == 2);
    CHECK(speakers::find_people(windows, {1, 1}).size() == 1);
}

TEST_CASE("a remark goes to its own speaker, though its window heard one voice", "[speakers]") {
    auto windows = round_table(2, 8);
    windows[0].voices[0].remarks = {remark_by(0, 50, {0, 400}), remark_by(1, 51, {400, 589})};
    const auto runs = speakers::stitch(windows, speakers::find_people(windows, {}));
    CHECK(runs[0].time.end == speakers::frame_offset + 400 * speakers::frame_hop);
    CHECK(runs[1].time.end == speakers::frame_offset + 2 * speakers::frame_hop * 589);
}

TEST_CASE("known voices name one person each, and no stranger", "[speakers]") {
    const auto voice = [](unsigned person, unsigned take) {
        return speakers::Cluster::of(remark_by(person, take), 0);
    };
    const std::vector people{voice(1, 0), voice(2, 1), voice(2, 2)};
    const std::vector<speakers::KnownVoice> known{{"Ann", voice(2, 2)}, {"Bo", voice(3, 3)}};
    CHECK(speakers::names_of(people, known) == std::vector<std::string>{"", "", "Ann"});
}

TEST_CASE("a change of speaker moves to the end of a sentence", "[speakers]") {
    CHECK(
        dialogue_of("Are you well? Yes I am.", {turn_of("A", 0, 1200), turn_of("B", 1200, 1800)}) ==
        "A: Are you well? / B: Yes I am.");
    CHECK(dialogue_of("Well? No. Good then.",
                      {turn_of("A", 0, 300), turn_of("B", 350, 550), turn_of("A", 600, 1200)}) ==
          "A: Well? / B: No. / A: Good then.");
}

TEST_CASE("a murmur does not divide a sentence, and an interruption does", "[speakers]") {
    const char* text = "one two three four five six seven";
    CHECK(dialogue_of(text, {turn_of("A", 0, 900), turn_of("B", 900, 1200),
                             turn_of("A", 1200, 2100)}) == "A: " + std::string(text));
    CHECK(dialogue_of(text, {turn_of("A", 0, 900), turn_of("B", 900, 2100)}) ==
          "A: one two three / B: four five six seven");
}

TEST_CASE("every word gets a speaker, numbered in the order of speaking", "[speakers]") {
    CHECK(dialogue_of("Hello.", {}) == "Speaker 1: Hello.");
    CHECK(dialogue_of("| | | Hello. | | | | | | Yes.",
                      {turn_of("Speaker 1", 0, 100), turn_of("Speaker 2", 700, 800),
                       turn_of("Ann", 3500, 3600)}) == "Speaker 1: Hello. / Ann: Yes.");
}

TEST_CASE("short pauses close, and then short turns go", "[speakers]") {
    const std::vector turns{turn_of("A", 0, 50), turn_of("B", 100, 150), turn_of("A", 400, 900),
                            turn_of("A", 1400, 1500)};
    CHECK(smoothed(turns) == std::vector{turn_of("A", 0, 900), turn_of("A", 1400, 1500)});
}

TEST_CASE("edits rename, reassign and merge in their order", "[speakers]") {
    std::vector<Transcript::Gap> lines{{{0, 16000}, "", "A"},
                                       {{16000, 32000}, "", "A"},
                                       {{20000, 30000}, "", "B"},
                                       {{40000, 50000}, "", "C"}};
    const std::vector<SpeakerEdit> edits{
        {"A", "Ann"}, {"Ann", "Bo", Interval{16000, 32000}}, {"C", "Ann"}};
    apply_edits(edits, lines);
    CHECK(lines[0].speaker + lines[1].speaker + lines[2].speaker + lines[3].speaker == "AnnBoBAnn");
}

}  // namespace earful::test
