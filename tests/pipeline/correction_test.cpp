#include "pipeline/transcript/correction.h"

#include <random>

#include "helpers/catch.h"
#include "helpers/data.h"
#include "helpers/heard_words.h"
#include "pipeline/transcript/formats/json.h"
#include "pipeline/transcript/formats/transcript_reader.h"
#include "pipeline/transcript/name_gaps.h"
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

/// Of the cheapest edit that keeps only these pairs.
std::size_t cost_with(std::vector<Match> matches, const Lines& a, const Lines& b) {
    matches.push_back({a.size(), b.size()});
    std::size_t cost = 0;
    for (Match from; const Match match : matches) {
        const std::size_t removed = match.before - from.before;
        const std::size_t added = match.after - from.after;
        cost += 10 * std::max(removed, added) + std::min(removed, added);
        from = {match.before + 1, match.after + 1};
    }
    return cost;
}

std::size_t least_cost(std::span<const std::string> a, std::span<const std::string> b) {
    if (a.empty() || b.empty()) return 10 * (a.size() + b.size());
    return std::min({least_cost(a.subspan(1), b.subspan(1)) + (a.front() == b.front() ? 0 : 11),
                     least_cost(a.subspan(1), b) + 10, least_cost(a, b.subspan(1)) + 10});
}

/// A line every ten seconds, and a word every second.
Correction of_lines(const Lines& lines) {
    Transcript transcript;
    transcript.timed_words = true;
    for (const std::string& line : lines) {
        std::vector<std::pair<std::string, Interval>> words;
        for (int start = 10'000 * static_cast<int>(transcript.segments.size());
             const std::string& word : split(line, ' ')) {
            words.emplace_back(' ' + word, span(start, start + 1000));
            start += 1000;
        }
        transcript.segments.push_back(segment_of(words));
    }
    return Correction(transcript);
}

std::vector<Interval> times_of(const std::vector<Transcript::Segment>& segments) {
    std::vector<Interval> times;
    times.reserve(segments.size());
    for (const Transcript::Segment& segment : segments) times.push_back(segment.time);
    return times;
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

TEST_CASE("short sequences get the cheapest edit", "[correction]") {
    std::mt19937 random(GENERATE(range(0U, 100U)));
    std::array<Lines, 2> both;
    for (Lines& items : both) {
        for (auto count = random() % 8; count > 0; --count)
            items.push_back(std::to_string(random() % 3));
    }
    const auto matches = common_subsequence(both[0], both[1]);
    CHECK(pairs_equal_items_in_order(matches, both[0], both[1]));
    CHECK(cost_with(matches, both[0], both[1]) == least_cost(both[0], both[1]));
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

TEST_CASE("a correction does not take the time of its like in another line", "[correction]") {
    const auto [before, after] = GENERATE(table<Lines, Lines>(
        {{Lines{"Hallo.", "Hello.", "How our you?"}, Lines{"Hello.", "Hello.", "How are you?"}},
         {Lines{"We saw eight", "a dog barked lowly"},
          Lines{"We saw a cat", "The dog barked lowly"}}}));
    const Correction correction = of_lines(before);
    CHECK(times_of(correction.segments_for(after)) == times_of(correction.original().segments));
}

TEST_CASE("the editor says which of some equal lines was removed", "[correction]") {
    const Correction correction = of_lines(Lines(3, "Thanks."));
    const Lines two(2, "Thanks.");
    CHECK(times_of(correction.segments_for(two, std::array{1, 2})) ==
          std::vector{span(10'000, 11'000), span(20'000, 21'000)});
    CHECK(times_of(correction.segments_for(two, std::array{-1, 7})) ==
          std::vector{span(0, 1000), span(10'000, 11'000)});
}

TEST_CASE("a gap goes when it gets a line, and not when lines are joined over it", "[correction]") {
    CHECK(
        talk().transcript_for(Lines{"We wreck a nice beach.", "Said.", "It works."}).gaps.empty());
    CHECK(talk().transcript_for(Lines{"We wreck a nice beach. It works."}).gaps.size() == 1);
}

TEST_CASE("a name that is typed back closes its own gap, and a little word does not",
          "[correction]") {
    Transcript saved;
    saved.duration = milliseconds(5000);
    saved.timed_words = true;
    saved.segments = {segment_of({{" Ask", span(0, 300)}, {" now.", span(2000, 2300)}})};
    leave_gaps_for_names({span(900, 1300), span(1300, 1600)}, saved);
    const auto [line, left] = GENERATE(table<std::string, std::vector<Interval>>(
        {{"Ask Mary Ann now.", {}},
         {"Ask Mary now.", {span(1300, 1600)}},
         {"Ask her now.", {span(900, 1300), span(1300, 1600)}}}));
    CAPTURE(line);
    Transcript edited = saved;
    edited.segments.front().text = line;
    follow_edits(edited);
    for (const Transcript& one : {edited, Correction(saved).transcript_for(Lines{line})}) {
        std::vector<Interval> times;
        times.reserve(one.gaps.size());
        for (const Transcript::Gap& gap : one.gaps) times.push_back(gap.time);
        CHECK(times == left);
    }
}

TEST_CASE("a mention is lost by its place, and not by how often the name is left", "[correction]") {
    const Transcript before =
        heard_as("We asked Hugh Hugh for it. Then we paid Hugh. He was glad.");
    const auto [text, seconds] = GENERATE(table<std::string, std::vector<Samples>>(
        {{"We asked Hugh for it. Then we paid Hugh. He was glad.", {}},
         {"Then we paid Hugh. He was glad. We asked Hugh Hugh for it.", {}},
         {"We asked him for it. Then we paid Hugh. Hugh was glad, said Hugh.", {2, 3}}}));
    CAPTURE(text);
    std::vector<Samples> starts;
    for (const Interval time : times_of_names_lost({}, before.segments, text))
        starts.push_back(time.start / sample_rate);
    CHECK(starts == seconds);
}

TEST_CASE("a gap that was put over a word stays when the line is edited", "[correction]") {
    Transcript muted = talk().original();
    muted.gaps = {{span(1600, 2000), "unscripted"}};
    CHECK(Correction(muted).transcript_for(Lines{"We had a nice beach."}).gaps.size() == 1);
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
