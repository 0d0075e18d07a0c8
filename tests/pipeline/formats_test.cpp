#include "helpers/catch.h"
#include "helpers/data.h"
#include "pipeline/formats/json.h"
#include "pipeline/formats/transcript_formats.h"
#include "pipeline/segmentation.h"
#include "support/file.h"

namespace earful::test {
namespace {

Transcript talk() {
    Transcript transcript;
    transcript.source = "talk\xFF.mp4";
    transcript.duration = milliseconds(40'000'000);
    transcript.model = "whisper-base";
    transcript.gate = "firered";
    transcript.language = "en";
    transcript.segments = {
        {{milliseconds(1200), milliseconds(1700)}, " Hello.", "en", {}},
        {{milliseconds(36'061'001), milliseconds(36'062'999)}, " a --> <b>\n\n\"今日\"", "en", {}}};
    return transcript;
}

std::string stored_sample(const std::string& name) {
    return read_file(fixture("formats/" + name), 4096);
}

}  // namespace

TEST_CASE("version 1 of each JSON format is written as it was stored", "[formats]") {
    CHECK(to_json(talk()) == stored_sample("transcript-v1.json"));
    CHECK(to_json(Segmentation{"a.wav", milliseconds(3000), "builtin", {{160, 16000}}}) ==
          stored_sample("segments-v1.json"));
}

TEST_CASE("text has a line for each segment", "[formats]") {
    CHECK(find_transcript_format("txt").write(talk()) == "Hello.\na --> <b>  \"今日\"\n");
}

TEST_CASE("in subtitles, text cannot pass for a tag, a time or a new cue", "[formats]") {
    CHECK(find_transcript_format("srt").write(talk()) ==
          "1\n00:00:01,200 --> 00:00:01,700\nHello.\n\n"
          "2\n10:01:01,001 --> 10:01:02,999\na --\u2060> <\u2060b>  \"今日\"\n\n");
}

}  // namespace earful::test
