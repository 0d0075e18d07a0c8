#include "pipeline/dictation/run_on.h"

#include "helpers/catch.h"

namespace earful::test {

using dictation::run_on;

TEST_CASE("a dictation ends with the space that the next needs", "[dictation]") {
    CHECK(run_on("", " It works.") == "It works. ");
    CHECK(run_on("It works. ", " Привет, мир!") == "Привет, мир! ");
    CHECK(run_on("", " 今日は 晴れです。") == "今日は晴れです。");
    CHECK(run_on("It works. ", " ").empty());
    CHECK(run_on("It works. ", " ...").empty());
}

TEST_CASE("a dictation starts with a capital only where one belongs", "[dictation]") {
    CHECK(run_on("It works. ", "so we ship.") == "So we ship. ");
    CHECK(run_on("It works. ", "iPhones too.") == "iPhones too. ");
    CHECK(run_on("If it works, ", "We'll ship it.") == "we'll ship it. ");
    CHECK(run_on("Я иду в парк, а потом ", "В магазин.") == "в магазин. ");
    CHECK(run_on("If it works, ", "I will ship it.") == "I will ship it. ");
    CHECK(run_on("I asked Mary and ", "Mary agreed.") == "Mary agreed. ");
    CHECK(run_on("I asked ", "Will about it.") == "Will about it. ");
    CHECK(run_on("We sell to the ", "US and Canada.") == "US and Canada. ");
    CHECK(run_on("We sell to us and the ", "US too.") == "US too. ");
}

TEST_CASE("a dictation holds no key that would send or run it", "[dictation]") {
    const std::string typed = run_on("", "one\ntwo\r\tthree\x1b[A\u2028four\u0085\x7f\n");
    for (const char* key : {"\n", "\r", "\t", "\x1b", "\u2028", "\u0085", "\x7f"})
        CHECK(typed.find(key) == std::string::npos);
    CHECK(typed.starts_with("one two"));
}

}  // namespace earful::test
