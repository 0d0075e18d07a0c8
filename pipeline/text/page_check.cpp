#include "pipeline/text/page_check.h"

#include <algorithm>

#include "pipeline/jobs/job_record.h"
#include "pipeline/text/hearing.h"
#include "pipeline/text/redaction.h"
#include "pipeline/text/second_hearing.h"
#include "support/error.h"

namespace earful {
namespace {

/// Returns whether the two are of the same speech.
bool add_unwritten_times(const Document& written, const Document& heard, Samples margin,
                         std::vector<Interval>& times) {
    const Hearing hearing = compare_hearing(written, {}, heard, {{}, {}, true});
    std::ranges::copy(times_to_silence(heard, hearing.marks, margin), std::back_inserter(times));
    return hearing.fits;
}

}  // namespace

std::vector<Interval> unwritten_times(const Transcript& written, const Transcript& heard) {
    std::vector<Interval> times;
    add_unwritten_times({written, ""}, {heard, ""}, margin_after_hearing(heard, ""), times);
    return joined_intervals(std::move(times));
}

bool is_as_transcribed(const std::filesystem::path& transcript) {
    return JobRecord::is_result(transcript, transcript.stem().string(), "transcribe",
                                transcript.parent_path() / ".earful");
}

void check_page_sound(const Transcript& transcript, Presentation& presentation, Observer& observer,
                      const ProgressSink& progress) {
    if (presentation.recordings.empty() || transcript.segments.empty()) return;
    const Document written(transcript, "");
    const Samples margin = margin_after_hearing(transcript, "");
    const std::string track = transcript.track > 0 ? std::to_string(transcript.track) : "";
    const Channels channels = transcript.has_split_channels ? Channels::split : Channels::mixed;
    SecondHearing hearing(transcript, "", 0, observer, *presentation.cancellation);
    std::vector<Interval> times;
    bool fits = false;
    for (const std::filesystem::path& recording : presentation.recordings) {
        for (const Document& heard : hearing.listen(recording.string(), track, channels, progress))
            fits = add_unwritten_times(written, heard, margin, times) || fits;
    }
    if (!fits)
        fail(
            "{} does not fit the transcript: its words are not spoken at its times; give the "
            "recording that was transcribed",
            presentation.recordings.front().string());
    presentation.silences = joined_intervals(std::move(times));
}

}  // namespace earful
