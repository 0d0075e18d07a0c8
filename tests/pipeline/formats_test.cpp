#include "helpers/catch.h"
#include "helpers/data.h"
#include "pipeline/files/window_result.h"
#include "pipeline/segments/segment_formats.h"
#include "pipeline/transcript/formats/json.h"
#include "pipeline/transcript/formats/transcript_formats.h"
#include "pipeline/transcript/formats/transcript_reader.h"
#include "support/platform/file.h"

namespace earful::test {
namespace {

Transcript sample_talk() {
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
    CHECK(to_json(sample_talk()) == stored_sample("transcript-v1.json"));
    Transcript of_a_track = sample_talk();
    of_a_track.track = 2;
    of_a_track.has_split_channels = true;
    CHECK(to_json(of_a_track) == stored_sample("transcript-v1-track.json"));
    const Segmentation found{.source = "a.wav",
                             .name = "a",
                             .gate = "builtin",
                             .duration = milliseconds(3000),
                             .segments = {{{160, 16000}}}};
    CHECK(find_segment_format("json").body(found) == stored_sample("segments-v1.json"));
    CHECK(find_segment_format("jsonl").body(found) == stored_sample("segments-v1.jsonl"));
}

TEST_CASE("what several models wrote is read and written as it was stored", "[formats]") {
    const Transcript routed = read_transcript(fixture("formats/transcript-v1-routed.json"));
    CHECK(routed.segments.at(1).model == "whisper-small");
    CHECK(routed.awaits_a_model());
    CHECK(to_json(routed) == stored_sample("transcript-v1-routed.json"));
    CHECK(read_transcript(fixture("formats/events-v1-routed.jsonl")).segments.at(1).model ==
          "whisper-small");
    const std::string line = stored_sample("job-v1-routed.jsonl");
    const std::string result = line.substr(line.find('\n') + 1);
    CHECK(window_result_in(result).value_or(WindowResult{}).segments.at(0).model ==
          "whisper-small");
}

TEST_CASE("sentences join into paragraphs, which end at a long pause", "[formats]") {
    Transcript transcript = sample_talk();
    transcript.segments.insert(transcript.segments.begin(),
                               {{0, milliseconds(900)}, " Well.", "en", {}});
    CHECK(find_transcript_format("txt").write(transcript, {}) ==
          "Well. Hello.\n\na --> <b>  \"今日\"\n");
}

}  // namespace earful::test
