#include "models/store/choice.h"

#include "helpers/catch.h"
#include "helpers/data.h"
#include "models/speech/families.h"

namespace earful::test {

TEST_CASE("the default is the best model that can serve the request", "[choice]") {
    CHECK(default_recogniser({}) == "parakeet-tdt-0.6b-v3");
    CHECK(default_recogniser({Use::files, {"de", "fr"}}) == "parakeet-tdt-0.6b-v3");
    CHECK(default_recogniser({Use::files, {"de", "ja"}}) == "whisper-small");
    CHECK(default_recogniser({Use::live, {"ja"}}) == "whisper-base");
    CHECK(default_recogniser({Use::files, {}, true}) == "whisper-small");
    for (const Use use : {Use::files, Use::live}) {
        for (const std::string& name : default_recognisers(use))
            CHECK(find_in_catalogue(name)->has_run);
    }
}

TEST_CASE("a refusal names a model that can", "[choice]") {
    Capabilities model{0, {"de", "pt"}};
    CHECK_NOTHROW(check_needs({Use::files, {"de"}}, model, "m"));
    CHECK_THROWS_WITH(check_needs({}, model, "m"), mentions("cannot detect"));
    CHECK_THROWS_WITH(check_needs({Use::files, {"xx"}}, model, "m"),
                      mentions("no model knows a language \"xx\""));
    CHECK_THROWS_WITH(check_needs({Use::files, {"fr"}}, model, "m"),
                      mentions("language to one of: de pt"));
    CHECK_THROWS_WITH(check_needs({Use::files, {"yue"}}, model, "m"),
                      mentions("model to qwen3-asr-0.6b"));
    CHECK_THROWS_WITH(check_needs({Use::files, {"de"}, true}, model, "m"),
                      mentions("cannot translate; set the model to whisper-small"));
}

TEST_CASE("a model that is too large is refused, with what would fit", "[choice]") {
    constexpr std::size_t billion = 1'000'000'000;
    CHECK_NOTHROW(check_memory(billion, Precision::int8, 2 * billion, "m"));
    CHECK_THROWS_WITH(check_memory(billion, Precision::f32, 2 * billion, "m"),
                      mentions("4.2 GB") && mentions("precision to int8"));
    CHECK_THROWS_WITH(check_memory(billion, Precision::int8, billion / 2, "m"),
                      mentions("model to whisper-base"));
}

TEST_CASE("the catalogue says of each family what the family says of itself", "[choice]") {
    const auto [name, folder] =
        GENERATE(table<std::string, std::string>({{"canary-1b-v2", "canary"},
                                                  {"parakeet-tdt-0.6b-v3", "parakeet"},
                                                  {"qwen3-asr-1.7b", "qwen3-asr"}}));
    Observer silent;
    const auto summary = [](const Capabilities& can) {
        return std::tuple(can.languages, can.takes_language, can.detects_language, can.translates,
                          can.times_words, can.takes_hints, can.searches_beams);
    };
    const auto source = find_recogniser(fixture("models/" + folder), silent, Cancellation::never());
    CHECK((summary(source->capabilities()) == summary(find_in_catalogue(name)->capabilities)));
}

}  // namespace earful::test
