#include <random>

#include "helpers/catch.h"
#include "helpers/heard_words.h"
#include "pipeline/align/alignment.h"
#include "pipeline/dataset/examples.h"
#include "pipeline/transcript/formats/json.h"
#include "pipeline/transcript/formats/plain_text.h"
#include "support/error.h"
#include "support/text.h"

namespace earful::test {
namespace {

Transcript timed_against(const std::string& script, const std::string& heard,
                         const std::string& file = "a.txt") {
    return aligned(script_of(Document(script, file), Observer::nobody()), file, heard_as(heard));
}

/// Each word with the second in which it starts.
std::string starts_in(const Transcript& transcript) {
    std::string text;
    for (const Transcript::Segment& segment : transcript.segments) {
        for (const Word& word : segment.words)
            text += fmt::format("{}@{}", word.text, word.time.start / sample_rate);
    }
    return text;
}

}  // namespace

TEST_CASE("a script's own spelling takes the times of what was heard", "[align]") {
    const Transcript result = timed_against(
        "Mr. Lee ran KUBERNETES, in 2021 — for $5.20!",
        "mister Lee um ran cooper netties in twenty twenty one for five dollars and twenty cents");
    CHECK(starts_in(result) == " Mr.@0 Lee@1 ran@3 KUBERNETES,@4 in@6 2021@7 — for@10 $5.20!@11");
    CHECK(result.unspoken->empty());
    CHECK(result.gaps.empty());
}

TEST_CASE("whole sentences are unspoken or unscripted, whatever words they share", "[align]") {
    const Transcript result = timed_against(
        "The sun rose over the hill. The band played a waltz for the queen. The day went by.",
        "The sun rose over the hill. The bus was late on that wet morning again. The day went by.");
    CHECK(result.text() == "The sun rose over the hill. The day went by.");
    CHECK(result.unspoken->at(0).text == "The band played a waltz for the queen.");
    CHECK(result.gaps.at(0).time == Interval{milliseconds(6000), milliseconds(14'700)});
    CHECK(result.gaps.at(0).reason == "unscripted");
    CHECK_THROWS_AS(timed_against("Quite another story altogether here", "the sun rose over hills"),
                    Error);
}

TEST_CASE("a sentence that an editor moved goes back to where it is spoken", "[align]") {
    const Transcript result = timed_against(
        "Hello there, Ann. I live in New Jersey now. We grew up near Chicago. Thanks for calling.",
        "Hello there, Ann. We grew up near Chicago. I live in New Jersey now. Thanks for calling.");
    CHECK(
        result.text() ==
        "Hello there, Ann. We grew up near Chicago. I live in New Jersey now. Thanks for calling.");
    CHECK(result.unspoken->empty());
    CHECK(result.gaps.empty());
}

TEST_CASE("directions in brackets are left out unless they are spoken", "[align]") {
    const Transcript result = timed_against(
        "[Lights up]\n\nThe equa-\ntion is well-\nknown [laughs]. *Sighs.* (pause) It was (I "
        "think) [PERSON "
        "1] who wrote it.",
        "The equation is well-known. It was I think Ann who wrote it.");
    CHECK(result.text() == "The equation is well-known. It was (I think) [PERSON 1] who wrote it.");
    CHECK(result.unspoken->size() == 4);
}

TEST_CASE("a note in square brackets stays in the place of the speech that it replaces",
          "[align]") {
    const Transcript result =
        timed_against("I am [name] from [small town], and glad [laughs] to be here.",
                      "I am Diane from Paris Texas, and glad um to be here.");
    CHECK(starts_in(result) ==
          " I@0 am@1 [name]@2 from@3 [small@4 town],@5 and@6 glad@7 to@9 be@10 here.@11");
    CHECK(result.unspoken->at(0).text == "[laughs]");
}

TEST_CASE("the words beside speech that the text passes over are in doubt", "[align]") {
    const auto words =
        timed_against("we walked home through snow", "we walked home and then through snow")
            .segments.at(0)
            .words;
    CHECK(words.at(1).probability == 0.9F);
    CHECK(std::min(words.at(2).probability, words.at(3).probability) == 0.5F);
}

TEST_CASE("a little word that the recogniser missed stays", "[align]") {
    CHECK(timed_against("we went to the old shop today", "we went to old shop today").text() ==
          "we went to the old shop today");
}

TEST_CASE("times, labels and markup in a script are not spoken", "[align]") {
    const Transcript result = timed_against(
        "# a\n\n**[00:00:00] Ann:** Good *day* to\nyou.\n\n**[00:00:04] Bo:** Thank you\\!\n",
        "Good day to you. Thank you.", "a.md");
    CHECK(result.text() == "Good day to you. Thank you!");
    CHECK(result.segments.at(1).speaker == "Bo");
    CHECK(result.unspoken->empty());
}

TEST_CASE("a title of two letters is not taken for speech", "[align]") {
    const Transcript result =
        timed_against("# Ed\n\n[00:00:00] Good day to you.\n", "Good day to you.", "a.md");
    CHECK(result.text() == "Good day to you.");
    CHECK(result.unspoken->size() == 1);
}

TEST_CASE("Markdown's title, links, notes and struck-out words are no part of a script",
          "[align]") {
    const Transcript result = timed_against(
        "# a\n\n[00:00:00] Good ~~old~~ [day](https://a.org/x)[^1] to `you`.<!-- check "
        "-->\n\n"
        "[^1]: Or night.\n",
        "Good day to you.", "a.md");
    CHECK(result.text() == "Good day to you.");
    CHECK(result.unspoken->empty());
}

TEST_CASE("a script's paragraphs are kept, also through JSON", "[align]") {
    const std::string script = "Good day. How are you?\n\nWell. And you?\n";
    const Transcript result = timed_against(script, "Good day. How are you? Well. And you?");
    CHECK(to_paragraphs(result) == script);
    const Document read = parse_document(to_json(result), "a.json", Observer::nobody());
    CHECK(to_paragraphs(*read.transcript()) == script);
}

TEST_CASE("a text of hours is aligned, though it repeats itself and skips a long stretch",
          "[align]") {
    std::mt19937 random(1);
    std::vector<std::string> verse;
    while (verse.size() < 500)
        verse.push_back(fmt::format("{:c}{:c}ax", 'a' + random() % 26, 'a' + random() % 26));
    std::string script;
    std::string heard = "so";
    for (int i = 0; i < 2000; ++i) heard += " blah";
    for (int round = 0; round < 20; ++round) {
        for (const std::string& word : verse) {
            script += ' ' + word;
            heard += ' ' + (random() % 20 == 0 ? "oops" : word);
        }
    }
    const Transcript result = timed_against(script, heard);
    Samples right = 0;
    for (Samples place = 2001; const Transcript::Segment& segment : result.segments) {
        for (const Word& word : segment.words)
            right += word.time.start == place++ * sample_rate ? 1 : 0;
    }
    CHECK(right >= 9990);
}

TEST_CASE("a data set's examples are sentences of one speaker, clear of gaps", "[dataset]") {
    Transcript transcript =
        heard_as("One two three. Four five, six seven eight nine. No. Ten [PERSON]. End of it.");
    transcript.segments.at(2).speaker = "Bo";
    transcript.gaps = {{{milliseconds(14'200), milliseconds(15'000)}, "unrecognised"}};
    const auto [kept, left_out] = examples_in(transcript, {milliseconds(1500), milliseconds(5000)});
    std::vector<std::string> texts;
    texts.reserve(kept.size());
    for (const Example& example : kept) texts.push_back(example.text);
    CHECK(texts == std::vector<std::string>{"One two three.", "Four five,", "six seven eight nine.",
                                            "End of"});
    CHECK(kept.at(1).time == Interval{milliseconds(2850), milliseconds(4850)});
    CHECK(left_out == 4 * milliseconds(700));
}

TEST_CASE("a direction in a speaker's label is no part of the name", "[align]") {
    const std::string label = GENERATE("Speaker 2 [laughing]", "Speaker 2 (with a laugh)");
    const Transcript result = timed_against(
        "Speaker 2: Good morning.\n\nSpeaker 1: How old are you?\n\n" + label + ": Much too old.",
        "Good morning. How old are you? Much too old.");
    CHECK(result.text() == "Good morning. How old are you? Much too old.");
    CHECK(result.segments.back().speaker == "Speaker 2");
    CHECK(result.unspoken->size() == 1);
}

}  // namespace earful::test
