#include "app/cli/console.h"

#include "app/cli/live_screen.h"
#include "helpers/catch.h"
#include "support/platform/terminal.h"
#include "support/text.h"

namespace earful::test {

TEST_CASE("a bar shows its share and figures, and gives up the name first", "[console]") {
    using cli::bar_line;
    CHECK(bar_line("talk.mp4", 0.25, "80x  0:07 left", 79) ==
          "talk.mp4  [#####               ]  25%  80x  0:07 left");
    CHECK(bar_line("今日の会議.mp4", 0.25, "80x  0:07 left", 26) == "今日  25%  80x  0:07 left");
    CHECK(bar_line("a\nb", std::nullopt, "0:30 done", 79) == "a b  0:30 done");
    CHECK(clock_text(3847) == "1:04:07");
}

TEST_CASE("rows break at spaces, or anywhere in text that has none", "[console]") {
    CHECK(cli::first_row("one two three", 9) == "one two");
    CHECK(cli::first_row("unbreakable", 4) == "unbr");
    CHECK(cli::first_row("ok 今日は晴れ", 8) == "ok 今日");
}

TEST_CASE("a draft is dimmed after the committed text, and cannot steer the terminal",
          "[console]") {
    cli::LiveScreen screen(true);
    screen.add(CommitEvent{"", 0, "en", {{" Hello", {}, 1, {}}}});
    screen.add(DraftEvent{"", 0, " there\x1b[2J"});
    LiveStatus status;
    status.sources = {{DeviceKind::microphone, 0.032F, true, false}};
    status.lag = milliseconds(300);
    status.loading = false;

    const std::string drawn = screen.draw(status, {});
    CHECK(drawn.find("Hello\x1b[2m there [2J\x1b[22m\r\n[######      ] speech  lag 0.3 s") !=
          std::string::npos);
    CHECK(screen.draw(status, {}).empty());
    CHECK(screen.close({}).ends_with("Hello\n"));
}

}  // namespace earful::test
