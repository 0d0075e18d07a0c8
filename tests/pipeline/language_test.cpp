#include "pipeline/language.h"

#include "helpers/catch.h"
#include "pipeline/batch/language_tally.h"

namespace earful::test {

constexpr Samples second = sample_rate;

TEST_CASE("a language is taken as people type it, or refused with the choices", "[language]") {
    Capabilities model{0, {"de", "pt"}, true};
    CHECK(choose_language("DE", model, "m") == "de");
    CHECK(choose_language("pt_BR.UTF-8", model, "m") == "pt");
    CHECK(choose_language("auto", model, "m").empty());
    CHECK(choose_languages("pt, DE,de", model, "m") == std::vector<std::string>{"de", "pt"});
    CHECK_THROWS_WITH(choose_language("xx", model, "m"), mentions("\"xx\"") && mentions("de pt"));
    model.detects_language = false;
    CHECK_THROWS_WITH(choose_language("", model, "m"), mentions("cannot detect"));
}

TEST_CASE("a window takes the recording's language unless it is sure of another", "[language]") {
    const std::vector<LanguageScore> unsure{{"en", 0.6F}, {"de", 0.3F}};
    const std::vector<LanguageScore> sure{{"en", 0.99F}, {"de", 0.001F}};
    LanguageTally tally;
    tally.add(LanguageTally::vote_of(unsure, 5 * second));
    CHECK_FALSE(tally.settled());
    for (int i = 0; i < 2; ++i) tally.add(LanguageTally::vote_of({{"de", 1}}, 25 * second));
    CHECK(tally.settled());
    CHECK(tally.choose(unsure, 5 * second) == "de");
    CHECK(tally.choose(sure, second) == "de");
    CHECK(tally.choose(sure, 20 * second) == "en");
}

TEST_CASE("within a set, a sentence switches the language and a word does not", "[language]") {
    const std::vector<LanguageScore> german{{"de", 0.9F}, {"fr", 0.001F}};
    const std::vector<LanguageScore> french{{"en", 0.5F}, {"fr", 0.4F}, {"de", 0.01F}};
    const std::vector<LanguageClip> clips{
        {german, 4 * second}, {french, second / 2}, {german, 4 * second}, {french, 4 * second}};
    CHECK(follow_switches(clips, {"de", "fr"}) == std::vector<std::string>{"de", "de", "de", "fr"});
}

}  // namespace earful::test
