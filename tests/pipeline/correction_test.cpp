#include "pipeline/correction.h"

#include <random>

#include "helpers/catch.h"
#include "helpers/data.h"
#include "pipeline/formats/json.h"
#include "pipeline/formats/transcript_reader.h"
#include "support/common_subsequence.h"
#include "support/text.h"

namespace earful::test {
namespace {

using Lines = std::vector<std::string>;

Interval span(int start, int end) {
    return {milliseconds(start), milliseconds(end)};
}

Transcript::Segment segment_of(const std::vector<std::pair<std::string, Interval>>& words) {
    Transcript::Segment segment{
        {words.front().second.start, words.back().second.end}, "", "en", {}};
    for (const auto& [text, time] : words) {
        segment.text += text;
        segment.words.push_back({text, time, 0.25F, {}});
    }
    return segment;
}

Correction talk() {
    Transcript transcript;
    transcript.duration = milliseconds(20'000);
    transcript.timed_words = true;
    transcript.language = "en";
    transcript.segments = {
        segment_of({{" We", span(1000, 1200)},
                    {" wreck", span(1200, 1500)},
                    {" a", span(1500, 1600)},
                    {" nice", span(1600, 2000)},
                    {" beach.", span(2100, 2600)}}),
        segment_of({{" It", span(9000, 9200)}, {" works.", span(10'000, 10'500)}})};
    transcript.gaps = {{span(4000, 7000), "noise"}};
    return Correction(transcript);
}

std::vector<Interval> times_of(const Transcript::Segment& segment) {
    std::vector<Interval> times;
    times.reserve(segment.words.size());
    for (const Word& word : segment.words) times.push_back(word.time);
    return times;
}

std::size_t longest_common_length(const Lines& a, const Lines& b) {
    if (a.empty() || b.empty()) return 0;
    const Lines shorter_a(a.begin() + 1, a.end());
    const Lines shorter_b(b.begin() + 1, b.end());
    if (a.front() == b.front()) return 1 + longest_common_length(shorter_a, shorter_b);
    return std::max(longest_common_length(shorter_a, b), longest_common_length(a, shorter_b));
}

bool pairs_equal_items_in_order(const std::vector<Match>& matches, const Lines& a, const Lines& b) {
    Match least;
    return std::ranges::all_of(matches, [&](Match match) {
        const Match from = std::exchange(least, {match.before + 1, match.after + 1});
        return match.before >= from.before && match.after >= from.after &&
               a.at(match.before) == b.at(match.after);
    });
}

}  // namespace

TEST_CASE("short sequences get the most pairs there can be", "[correction]") {
    std::mt19937 random(GENERATE(range(0U, 100U)));
    std::array<Lines, 2> both;
    for (Lines& items : both) {
        for (auto count = random() % 8; count > 0; --count)
            items.push_back(std::to_string(random() % 3));
    }
    const auto matches = common_subsequence(both[0], both[1]);
    CHECK(pairs_equal_items_in_order(matches, both[0], both[1]));
    CHECK(matches.size() == longest_common_length(both[0], both[1]));
}

TEST_CASE("long sequences keep all that an edit has left", "[correction]") {
    Lines before;
    Lines after;
    for (int index = 0; index < 40'000; ++index) {
        before.push_back(index % 2 == 0 ? "the" : std::to_string(index));
        after.push_back(index % 100 == 0 || index == 39'999 ? "changed" : before.back());
    }
    const auto matches = common_subsequence(before, after);
    CHECK(pairs_equal_items_in_order(matches, before, after));
    CHECK(matches.size() == 40'000 - 401);
}

TEST_CASE("lines that are not edited give the original back", "[correction]") {
    const Correction correction(read_transcript(fixture("formats/transcript-v1.json")));
    CHECK(to_json(correction.transcript_for(correction.original_lines())) ==
          to_json(correction.original()));
}

TEST_CASE("new words share the time of those they replace, and are certain", "[correction]") {
    const auto segments = talk().segments_for(Lines{"We recognise speech.", "It works."});
    REQUIRE(segments.size() == 2);
    CHECK(segments[0].text == " We recognise speech.");
    const auto& words = segments[0].words;
    REQUIRE(words.size() == 3);
    CHECK(words[0].time == span(1000, 1200));
    CHECK(words[0].probability == 0.25F);
    CHECK(Interval{words[1].time.start, words[2].time.end} == span(1200, 2600));
    CHECK(words[1].time.end == words[2].time.start);
    CHECK(words[1].probability == 1);
}

TEST_CASE("case, punctuation and one word for another keep every time", "[correction]") {
    const Correction correction = talk();
    const auto segments = correction.segments_for(Lines{"we, wreck one Nice beach?", "It works."});
    CHECK(times_of(segments[0]) == times_of(correction.original().segments[0]));
}

TEST_CASE("lines can be split, joined and removed", "[correction]") {
    const Transcript moved =
        talk().transcript_for(Lines{"We wreck", "", "a nice beach. It works."});
    REQUIRE(moved.segments.size() == 2);
    CHECK(moved.segments[0].time == span(1000, 1500));
    CHECK(moved.segments[1].time == span(1500, 10'500));
    CHECK(talk().transcript_for(Lines{"It works."}).segments.at(0).time == span(9000, 10'500));
    CHECK(talk().transcript_for(Lines{""}).segments.empty());
}

TEST_CASE("an inserted word takes the pause, and a new line the gap", "[correction]") {
    const auto segments = talk().segments_for(
        Lines{"We wreck a nice beach.", "Said in the noise.", "It really works."});
    CHECK(segments.at(1).time == span(4000, 7000));
    CHECK(times_of(segments.at(2)) ==
          std::vector{span(9000, 9200), span(9200, 9600), span(10'000, 10'500)});
}

TEST_CASE("any edit keeps the user's words, in a file that reads back", "[correction]") {
    const Lines pieces{"We", "wreck", "beach.", "It", "works.", "<b>", "はい", "-", "\"", "é"};
    std::mt19937 random(GENERATE(range(0U, 200U)));
    Lines lines(1 + random() % 4);
    for (std::string& line : lines) {
        for (auto count = random() % 6; count > 0; --count)
            line += pieces[random() % pieces.size()] + ' ';
    }
    CAPTURE(lines);
    const Transcript corrected = talk().transcript_for(lines);
    const auto without_spaces = [](std::string text) {
        std::erase(text, ' ');
        return text;
    };
    CHECK(without_spaces(corrected.text()) == without_spaces(join(lines, "")));
    const TemporaryFolder folder;
    CHECK(to_json(read_transcript(folder.write("saved.json", to_json(corrected)))) ==
          to_json(corrected));
}

}  // namespace earful::test
