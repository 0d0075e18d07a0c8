#include "pipeline/transcript/language.h"

#include "helpers/catch.h"
#include "models/store/choice.h"
#include "pipeline/clips/language_tally.h"
#include "pipeline/transcript/written_language.h"

namespace earful::test {

TEST_CASE("a language is taken as people type it", "[language]") {
    using Codes = std::vector<std::string>;
    CHECK(parse_languages("pt_BR.UTF-8") == Codes{"pt"});
    CHECK(parse_languages("auto").empty());
    CHECK(parse_languages("pt, DE,de") == Codes{"de", "pt"});
    CHECK(languages_for({0, {"en"}}, {}) == Codes{"en"});
    CHECK(languages_for({0, {"de", "pt"}, false}, {}) == Codes{""});
}

TEST_CASE("a segment takes the transcript's language unless it is clearly in another",
          "[language]") {
    Transcript transcript;
    for (const char* text :
         {" Das ist nicht der Zug, mit dem wir fahren.", " Okay.",
          " This is the train that you have to take.", " Ich bin auch für die Bahn."})
        transcript.segments.push_back({{}, text, "", {}});
    fill_in_languages(transcript);
    std::string found;
    for (const auto& segment : transcript.segments) found += segment.language;
    CHECK(found == "dedeende");
    CHECK(written_language("12345", 1).empty());
}

TEST_CASE("a window takes the recording's language unless it is sure of another", "[language]") {
    const std::vector<LanguageScore> unsure{{"en", 0.6F}, {"de", 0.3F}};
    const std::vector<LanguageScore> sure{{"en", 0.99F}, {"de", 0.001F}};
    LanguageTally tally(LanguageTally::forever);
    tally.add({{"de", 1}}, 50 * second);
    tally.add({{"en", 1}}, 40 * second);
    CHECK((tally.leader(45 * second) == "de" && tally.leader(60 * second).empty()));
    CHECK_FALSE(overrules(unsure, 5 * second, "de"));
    CHECK_FALSE(overrules(sure, second, "de"));
    CHECK(overrules(sure, 20 * second, "de"));
}

TEST_CASE("within a set, a sentence switches the language and a word does not", "[language]") {
    const std::vector<LanguageScore> german{{"de", 0.9F}, {"fr", 0.001F}};
    const std::vector<LanguageScore> french{{"en", 0.5F}, {"fr", 0.4F}, {"de", 0.01F}};
    const std::vector<LanguageClip> clips{
        {german, 4 * second}, {french, second / 2}, {german, 4 * second}, {french, 4 * second}};
    CHECK(follow_switches(clips, {"de", "fr"}) == std::vector<std::string>{"de", "de", "de", "fr"});
}

}  // namespace earful::test
