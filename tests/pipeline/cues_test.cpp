#include "pipeline/transcript/formats/cues.h"

#include <array>
#include <map>
#include <random>

#include "helpers/catch.h"
#include "pipeline/transcript/formats/speaker_label.h"

namespace earful::test {
namespace {

Transcript said(const std::string& text, int seconds) {
    Transcript transcript;
    transcript.segments = {{{0, milliseconds(1000) * seconds}, text, "", {}}};
    return transcript;
}

std::vector<std::string> lines_in(const Transcript& transcript) {
    std::vector<std::string> cues;
    for (const Cue& cue : make_cues(transcript, {})) cues.push_back(join(cue.lines, "|"));
    return cues;
}

Transcript random_talk(unsigned seed, const std::vector<std::string>& speakers) {
    const std::array<std::string, 10> texts{
        " a",   " the", " window", " clause,", " end.",
        "今日", "は",   "晴れ。",  " 3.5",     " " + std::string(90, 'x')};
    std::mt19937 random(seed);
    Transcript transcript;
    for (const std::string& speaker : speakers) {
        for (Samples now = 0; now < milliseconds(90'000);) {
            auto& segment = transcript.segments.emplace_back(
                Transcript::Segment{{now, now}, "", "", {}, speaker});
            for (auto count = 1 + random() % 25; count > 0; --count) {
                const Interval time{now, now + milliseconds(static_cast<Samples>(
                                                   random() % (random() % 80 == 0 ? 9000 : 500)))};
                segment.words.push_back(
                    {texts.at(random() % (random() % 20 == 0 ? 10 : 9)), time, 1, {}});
                segment.text += segment.words.back().text;
                segment.time.end = time.end;
                now =
                    time.end +
                    (random() % 15 == 0 ? milliseconds(static_cast<Samples>(random() % 4000)) : 0);
            }
        }
    }
    transcript.put_in_order();
    return transcript;
}

}  // namespace

TEST_CASE("no cue is rushed or brief while there is free time beside it", "[cues]") {
    const auto seed = GENERATE(range(0U, 8U));
    CAPTURE(seed);
    Transcript transcript = random_talk(seed, {seed % 2 == 0 ? "" : "Ann"});
    transcript.duration = milliseconds(120'000);
    CueLimits limits;
    limits.reading = {seed < 4 ? 14.0 : 12.0, milliseconds(seed < 4 ? 1000 : 1500),
                      milliseconds(40) * (seed % 4)};
    const ReadingPace pace = *limits.reading;
    const std::vector<Cue> cues = make_cues(transcript, limits);
    int rushed = 0;
    for (std::size_t i = 0; i < cues.size(); ++i) {
        const Interval time = cues[i].time;
        const Samples before = i > 0 ? time.start - cues[i - 1].time.end - pace.gap : time.start;
        const Samples after =
            (i + 1 < cues.size() ? cues[i + 1].time.start - pace.gap : transcript.duration) -
            time.end;
        REQUIRE(std::min(before, after) >= 0);
        const auto characters = static_cast<double>(columns_of(join(cues[i].lines, " ")));
        if (time.length() == limits.duration ||
            (characters <= pace.speed * to_seconds(time.length()) + 1e-9 &&
             time.length() >= pace.shortest))
            continue;
        ++rushed;
        CHECK(before + after == 0);
    }
    CHECK(rushed > 0);  // Or this talk would prove nothing.
}

TEST_CASE("a quick cue takes the time after it, and then the time before", "[cues]") {
    Transcript transcript;
    transcript.duration = milliseconds(20'000);
    transcript.segments = {{{milliseconds(5000), milliseconds(6000)},
                            " Thirty-four characters stand here.",
                            "en",
                            {},
                            ""},
                           {{milliseconds(6580), milliseconds(7000)}, " Ja.", "de", {}, ""}};
    const std::vector<Cue> cues = make_cues(transcript, {});
    CHECK(cues.at(0).time == Interval{milliseconds(4500), milliseconds(6500)});
    CHECK(cues.at(1).time == Interval{milliseconds(6580), milliseconds(7580)});
}

TEST_CASE("cues keep their limits, their order and every character", "[cues]") {
    const auto seed = GENERATE(range(0U, 12U));
    CAPTURE(seed);
    const auto speakers =
        seed % 2 == 0 ? std::vector<std::string>{""} : std::vector<std::string>{"left", "right"};
    const CueLimits limits =
        seed < 6 ? CueLimits{} : CueLimits{16 + seed, 1 + seed % 3, milliseconds(2000)};
    const Transcript transcript = random_talk(seed, speakers);
    std::map<std::string, std::string> expected;
    for (const auto& segment : transcript.segments)
        expected[segment.speaker] += join(split(segment.text, ' '), "");

    std::map<std::string, std::string> shown;
    Samples reached = 0;
    for (const Cue& cue : make_cues(transcript, limits)) {
        REQUIRE((reached <= cue.time.start && cue.time.start < cue.time.end));
        REQUIRE(cue.time.length() <= limits.duration);
        REQUIRE(cue.lines.size() <= limits.lines);
        for (const std::string& line : cue.lines) REQUIRE(columns_of(line) <= limits.columns);
        reached = cue.time.end;
        std::string speaker;
        for (std::string line : cue.lines) {
            line += ' ';  // A label may have a line to itself.
            for (const std::string& name : speakers) {
                if (!line.starts_with(speaker_label(name))) continue;
                speaker = name;
                line.erase(0, speaker_label(name).size());
            }
            shown[speaker] += join(split(line, ' '), "");
        }
    }
    CHECK(shown == expected);
}

TEST_CASE("cues and lines break at sentences and clauses", "[cues]") {
    CHECK(
        lines_in(said(" When Dr. Lee came home that night, the house was dark and quiet. Nobody "
                      "had thought to leave a light on.",
                      8)) ==
        std::vector<std::string>{"When Dr. Lee came home that night,|the house was dark and quiet.",
                                 "Nobody had thought to leave a light on."});
    CHECK(lines_in(said(
              "私があまり明け透けに申し上げたので、「それはちょっと困る」と言われました。", 6)) ==
          std::vector<std::string>{
              "私があまり明け透けに申し上げたので、|「それはちょっと困る」と言われました。"});
}

TEST_CASE("a redaction's label stays on one line", "[cues]") {
    for (std::string lead = " We"; lead.size() < 90; lead += " met") {
        const std::string all =
            join(lines_in(said(lead + " with [PERSON 12] before going home that night", 5)), "|");
        CHECK(all.find("[PERSON 12]") != std::string::npos);
    }
}

TEST_CASE("no cue spans a long pause", "[cues]") {
    Transcript transcript = said(" So then", 5);
    transcript.segments[0].words = {{" So", {0, milliseconds(300)}, 1, {}},
                                    {" then", {milliseconds(4000), milliseconds(5000)}, 1, {}}};
    const auto cues = make_cues(transcript, {});
    REQUIRE(cues.size() == 2);
    CHECK(cues[0].time == Interval{0, milliseconds(1000)});
}

TEST_CASE("people who talk at once get a line each, and time to be read", "[cues]") {
    Transcript transcript = said(" For a full hour he had paced up and down, waiting.", 4);
    transcript.segments.push_back(
        said(" Someone else told a story, not a very good one.", 4).segments[0]);
    transcript.segments[0].speaker = "left";
    transcript.segments[1].speaker = "right";
    const auto cues = make_cues(transcript, {});
    REQUIRE(cues.size() == 2);
    for (const Cue& cue : cues) {
        CHECK(cue.lines.size() == 2);
        CHECK(cue.lines.at(0).substr(0, 4) != cue.lines.at(1).substr(0, 4));
        CHECK(cue.time.length() >= milliseconds(1500));
    }
}

}  // namespace earful::test
