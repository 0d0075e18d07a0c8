#include "pipeline/text/retiming.h"

#include "helpers/catch.h"
#include "helpers/heard_words.h"

namespace earful::test {
namespace {

constexpr const char* walk =
    "The sun rose early. We walked home together. Nobody spoke of supper. Rain came at noon. "
    "Every door was shut. She lit two lamps.";

Transcript subtitles_of(const Document& voice) {
    Transcript subtitles = *voice.transcript();
    subtitles.timed_words = false;
    for (Transcript::Segment& cue : subtitles.segments) cue.words.clear();
    return subtitles;
}

void delay_cues(std::span<Transcript::Segment> cues, Samples delay) {
    for (Transcript::Segment& cue : cues) cue.time = {cue.time.start + delay, cue.time.end + delay};
}

std::vector<Interval> cue_times(const Transcript& subtitles) {
    std::vector<Interval> times;
    times.reserve(subtitles.segments.size());
    for (const Transcript::Segment& cue : subtitles.segments) times.push_back(cue.time);
    return times;
}

}  // namespace

TEST_CASE("cues that are late from any one on move to their speech", "[retiming]") {
    const Document voice(heard_as(walk), "");
    const Samples delay = GENERATE(milliseconds(0), milliseconds(1000), milliseconds(20'000));
    const std::size_t first = delay > milliseconds(1000) ? GENERATE(0U, 1U, 3U, 5U) : 0;
    Transcript subtitles = subtitles_of(voice);
    delay_cues(std::span(subtitles.segments).subspan(first), delay);
    CHECK(bring_into_step(subtitles, {&voice, 1}) == (delay > 0));
    CHECK(cue_times(subtitles) == cue_times(*voice.transcript()));
    CHECK(subtitles.duration == voice.transcript()->duration);
}

TEST_CASE("a cue that nobody hears stays under the voice that covers it", "[retiming]") {
    const Document voice(heard_as(walk), "");
    Transcript subtitles = subtitles_of(voice);
    const Interval remark{milliseconds(5000), milliseconds(9000)};
    subtitles.segments.push_back({remark, " Hello [name], how are you?", "", {}});
    subtitles.put_in_order();
    const std::vector<Interval> right = cue_times(subtitles);
    delay_cues(subtitles.segments, milliseconds(3000));
    CHECK(bring_into_step(subtitles, {&voice, 1}));
    CHECK(cue_times(subtitles) == right);
}

TEST_CASE("of a sentence that is said twice, a cue keeps its own", "[retiming]") {
    const Document voice(heard_as("The sun rose early. We walked home together. "
                                  "We walked home together. Nobody spoke of supper."),
                         "");
    Transcript subtitles = subtitles_of(voice);
    subtitles.segments.erase(subtitles.segments.begin() + GENERATE(1, 2));
    const std::vector<Interval> right = cue_times(subtitles);
    const Samples delay = GENERATE(milliseconds(0), milliseconds(1000));
    delay_cues(subtitles.segments, delay);
    CHECK(bring_into_step(subtitles, {&voice, 1}) == (delay > 0));
    CHECK(cue_times(subtitles) == right);
}

TEST_CASE("a cue that changes too soon gets its last word back, and no other moves", "[retiming]") {
    const Document voice(heard_as(walk), "");
    Transcript subtitles = subtitles_of(voice);
    std::vector<Interval> right = cue_times(subtitles);
    subtitles.segments[1].time.end = subtitles.segments[2].time.start = milliseconds(7000);
    right[2].start = right[1].end;
    CHECK_FALSE(bring_into_step(subtitles, {&voice, 1}));
    CHECK(cue_times(subtitles) == right);
}

TEST_CASE("cues of speech that was cut from the recording's start are dropped", "[retiming]") {
    const Document voice(heard_as(walk), "");
    Transcript subtitles = subtitles_of(voice);
    delay_cues(subtitles.segments, milliseconds(10'000));
    subtitles.segments.push_back({{0, milliseconds(3000)}, " Welcome back, friends.", "", {}});
    subtitles.put_in_order();
    CHECK(bring_into_step(subtitles, {&voice, 1}));
    CHECK(subtitles.text() == voice.transcript()->text());
}

TEST_CASE("a cue that is not heard, or that the recording cuts off, gets a gap", "[retiming]") {
    const Document voice(heard_as(walk), "");
    Transcript subtitles = subtitles_of(voice);
    subtitles.segments.front().text.insert(0, " Today");
    subtitles.segments.front().time.start -= milliseconds(1000);
    subtitles.segments.back().text += " Bye.";
    subtitles.segments.back().time.end += milliseconds(1000);
    subtitles.segments[2].text = " Thanks for watching.";
    delay_cues(subtitles.segments, milliseconds(3000));
    CHECK(bring_into_step(subtitles, {&voice, 1}));
    std::vector<Samples> ends;
    ends.reserve(subtitles.gaps.size());
    for (const Transcript::Gap& gap : subtitles.gaps) ends.push_back(gap.time.end);
    CHECK(ends == std::vector{milliseconds(3700), milliseconds(11'700), milliseconds(24'700)});
}

}  // namespace earful::test
