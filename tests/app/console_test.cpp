

#include "app/cli/terminal.h"
#include "helpers/catch.h"

namespace earful::test {

TEST_CASE("a bar shows its share and figures, and gives up the name first", "[console]") {
    using cli::bar_line;
    CHECK(bar_line("talk.mp4", 0.25, "80x  0:07 left", 79) ==
          "talk.mp4  [#####               ]  25%  80x  0:07 left");
    CHECK(bar_line("今日の会議.mp4", 0.25, "80x  0:07 left", 26) == "今日  25%  80x  0:07 left");
    CHECK(bar_line("a\nb", std::nullopt, "0:30 done", 79) == "a b  0:30 done");
    CHECK(cli::clock_text(3847) == "1:04:07");
}

}  // namespace earful::test
