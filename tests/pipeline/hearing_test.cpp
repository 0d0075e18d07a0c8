#include "pipeline/text/hearing.h"

#include "helpers/catch.h"
#include "pipeline/text/remains.h"
#include "support/text.h"

namespace earful::test {
namespace {

/// The nth word starts at n seconds, and "_" is a second of silence.
Document spoken_evenly(const std::string& text) {
    Transcript transcript;
    transcript.timed_words = true;
    Transcript::Segment& segment = transcript.segments.emplace_back();
    for (const std::string& spelling : split(text, ' ')) {
        const Interval time{transcript.duration, transcript.duration + milliseconds(600)};
        transcript.duration += milliseconds(1000);
        if (spelling == "_") continue;
        segment.time.end = time.end;
        segment.text += segment.words.emplace_back(Word{' ' + spelling, time, 1, {}}).text;
    }
    return {transcript, ""};
}

std::vector<Interval> doubted_in(const std::string& written, const std::string& speech) {
    const Document heard = spoken_evenly(speech);
    Hearing hearing = compare_hearing(spoken_evenly(written), {}, heard, {});
    for (const Mark& mark : hearing.marks)
        hearing.unheard_names.push_back(heard.time_of(mark.span).value());
    return hearing.unheard_names;
}

}  // namespace

TEST_CASE("a pseudonym's place is doubted, however its name is misheard", "[hearing]") {
    const std::string heard = GENERATE("and", "then", "um", "_", "Anne");
    CAPTURE(heard);
    const std::vector<Interval> doubted =
        doubted_in("so then Mary and I went home", "so then " + heard + " and I went home");
    CHECK(std::ranges::any_of(doubted, [](Interval time) {
        return time.start <= milliseconds(2000) && time.end >= milliseconds(2600);
    }));
}

TEST_CASE("a little word is doubted under a word that is nothing like it", "[hearing]") {
    CHECK(doubted_in("I asked someone for money", "I asked you for money") ==
          std::vector<Interval>{{milliseconds(2000), milliseconds(2600)}});
    CHECK(doubted_in("the very end of it", "the very and of it").empty());
    CHECK(doubted_in("we bought 4 lamps today", "we bought for lamps today").empty());
}

TEST_CASE("a piece of a name counts beside a silence, unless the text keeps it", "[hearing]") {
    const Document written = spoken_evenly("ask Jo about _ margins or _");
    const Document heard = spoken_evenly("ask Marga about _ margins or Margaret");
    const std::vector<Interval> silences{{milliseconds(1700), milliseconds(3900)}};
    const std::vector<std::string> names{"Margaret"};
    const std::vector<Mark> remains = remains_beside(silences, names, written, {}, heard);
    REQUIRE(remains.size() == 1);
    CHECK(remains.front().span.in(heard.text()) == "Marga");
}

TEST_CASE("a name that one channel says is not doubted for its absence from another", "[hearing]") {
    const Document written = spoken_evenly("so Mary went to Rome today");
    const std::vector hearings{
        compare_hearing(written, {}, spoken_evenly("so Mary went _ _ _"), {}),
        compare_hearing(written, {}, spoken_evenly("_ _ _ to _ today"), {})};
    CHECK(hearings[1].unheard_names.size() == 2);
    CHECK(names_unheard_in_all(hearings) ==
          std::vector<Interval>{{milliseconds(4000), milliseconds(4600)}});
}

TEST_CASE("a deleted name is doubted, though the text has it a moment later", "[hearing]") {
    const std::string written =
        GENERATE("this is _ and Diane from Rome", "this is [name] and Diane from Rome");
    const std::vector<Interval> doubted = doubted_in(written, "this is Diane and Sheila from Rome");
    CHECK(std::ranges::any_of(doubted, [](Interval time) {
        return time.start <= milliseconds(2000) && time.end >= milliseconds(2600);
    }));
}

TEST_CASE("words of one script do not all resemble each other", "[hearing]") {
    const auto [written, heard, is_doubted] =
        GENERATE(table<std::string, std::string, bool>({{"ハンナ", "フリーダ", true},
                                                        {"ليلى", "فاطمة", true},
                                                        {"सीमा", "राहुल", true},
                                                        {"маша", "олег", true},
                                                        {"молоко", "малако", false}}));
    CAPTURE(written);
    CHECK(doubted_in("we met " + written + " today", "we met " + heard + " today").empty() !=
          is_doubted);
}

TEST_CASE("a name stays audible where words are added beside it", "[hearing]") {
    CHECK(doubted_in("we met our Diane here in town", "we met _ Diane _ in town").empty());
}

TEST_CASE("a stutter and a filler may be left out", "[hearing]") {
    CHECK(doubted_in("so Mary _ _ and I went home", "so Mary um and and I went home").empty());
}

}  // namespace earful::test
