#include "pipeline/text/edits_since.h"

#include <algorithm>
#include <array>

#include "pipeline/text/earlier_results.h"
#include "pipeline/text/known_talks.h"
#include "pipeline/text/path_names.h"
#include "pipeline/text/script.h"
#include "pipeline/text/stray_names.h"
#include "pipeline/text/talk_copies.h"
#include "pipeline/transcript/edited_names.h"
#include "pipeline/transcript/formats/transcript_reader.h"
#include "pipeline/transcript/name_gaps.h"
#include "pipeline/transcript/renamed_speakers.h"
#include "pipeline/transcript/wording.h"
#include "support/error.h"
#include "support/gap_reason.h"
#include "support/platform/file.h"
#include "support/text.h"

namespace earful {
namespace {

/// Those that say most come first.
constexpr std::array readable_results{"json",      "srt", "vtt",  "txt",
                                      "timed.txt", "md",  "docx", "html"};

/// Those of its own stem come first. An edited copy is often saved under a longer name.
std::vector<std::filesystem::path> possible_originals_of(const std::filesystem::path& source) {
    constexpr std::size_t most_others = 50;
    const std::filesystem::path folder = real_path(source).parent_path();
    const std::string own = job_name_of(source);
    std::vector<std::string> stems{own};
    for (std::size_t size = own.size(); size-- > 1;) stems.push_back(own.substr(0, size));
    std::error_code error;
    for (std::size_t seen = 0;
         const auto& entry : std::filesystem::directory_iterator(folder, error)) {
        if (++seen > most_others) break;
        if (std::ranges::count(stems, job_name_of(entry.path())) == 0)
            stems.push_back(job_name_of(entry.path()));
    }
    std::vector<std::filesystem::path> paths;
    for (const std::string& stem : stems) {
        for (const char* format : readable_results) {
            if (auto path = folder / fmt::format("{}.{}", stem, format); is_file(path))
                paths.push_back(std::move(path));
        }
    }
    return paths;
}

/// Without a document's title, times and labels. Nothing if it cannot be read.
std::optional<Transcript> speech_in_file(const std::filesystem::path& path) try {
    const Document document = read_document(path.string(), Observer::nobody());
    if (document.transcript() != nullptr) return *document.transcript();
    Transcript speech;
    for (const ScriptWord& word : script_of(document, Observer::nobody())) {
        if (speech.segments.empty() || speech.segments.back().speaker != word.speaker)
            speech.segments.emplace_back().speaker = word.speaker;
        speech.segments.back().text += word.text;
    }
    return speech;
} catch (const Error&) {
    return std::nullopt;
}

/// Returns false if the file is of another talk.
bool compare_with(const std::filesystem::path& path, Transcript& transcript) {
    const std::optional<Transcript> result = speech_in_file(path);
    const std::string said = result ? without_redaction_labels(valid_utf8(result->text())) : "";
    if (!result || !TalkPrint(valid_utf8(transcript.text())).is_in(TalkPrint(said))) return false;
    // JSON that was edited by hand knows of names that it no longer has.
    find_names_changed_from(said + ' ' + join(result->edited_out, " "), speakers_in(*result),
                            transcript, Observer::nobody());
    std::ranges::move(speakers_half_renamed(shares_in(*result), transcript),
                      std::back_inserter(transcript.made_rarer));
    return true;
}

/// By the first of those files of one folder that is an unedited result of the same talk, if any
/// is.
bool compare_with_first_result(std::span<const std::filesystem::path> paths,
                               Transcript& transcript) {
    if (paths.empty()) return false;
    const ResultOrigins origins(paths.front().parent_path());
    const std::string text = valid_utf8(transcript.text());
    return std::ranges::any_of(paths, [&](const std::filesystem::path& path) {
        if (!is_file(path) || origins.of(path).command.empty()) return false;
        const auto content = content_of(path);
        return content && may_be_same_talk(*content, text) && compare_with(path, transcript);
    });
}

/// Nothing if the file is no transcript, or is of another talk.
std::optional<Transcript> same_talk_in(const std::filesystem::path& json,
                                       const Transcript& transcript) try {
    if (!is_file(json)) return std::nullopt;
    Transcript other = read_transcript(json.string());
    if (!TalkPrint(valid_utf8(transcript.text())).is_in(TalkPrint(valid_utf8(other.text()))))
        return std::nullopt;
    return other;
} catch (const Error&) {
    return std::nullopt;
}

/// Of those that `before` still had, and those that it had lost already.
std::vector<Interval> times_of_names_gone(const Transcript& before, const Transcript& transcript) {
    const std::string text = valid_utf8(transcript.text());
    std::vector<Interval> times = times_of_names_lost(
        names_edited_out(valid_utf8(before.text()), text), before.segments, text);
    for (const Transcript::Gap& gap : before.gaps) {
        if (transcript.timed_words ? gap.reason == gap_reason::unscripted
                                   : may_be_of_a_deleted_name(gap))
            times.push_back(gap.time);
    }
    return times;
}

}  // namespace

void find_names_changed_in(const std::filesystem::path& source, Transcript& transcript) {
    if (!is_file(source)) return;
    // The other formats were made of it, even if it has been corrected.
    const std::filesystem::path json = source.parent_path() / (job_name_of(source) + ".json");
    // Subtitles have no place for a name's time, or for its gap.
    if (!transcript.timed_words && subtitle_format_of(source.string()) != nullptr) {
        if (const std::optional<Transcript> before = same_talk_in(json, transcript))
            transcript.edited_out_at = times_of_names_gone(*before, transcript);
    }
    if (!origin_of(source).command.empty()) return;
    KnownChanges known = known_changes_in(transcript);
    add_names(std::move(known.former_speakers), transcript.made_rarer);
    if (compare_with_first_result(possible_originals_of(source), transcript)) return;
    if (json.filename() != source.filename() && is_file(json)) compare_with(json, transcript);
    // The timed words of JSON show an edit themselves.
    if (!transcript.timed_words || !extension_of_file(source.string()).starts_with(".json"))
        add_names(std::move(known.rarer), transcript.made_rarer);
}

void compare_with_earlier_results(const std::filesystem::path& folder, const std::string& stem,
                                  std::span<const std::string> formats, Transcript& transcript,
                                  Observer& observer) {
    const std::string now = spoken_form(transcript.text());
    std::vector<std::filesystem::path> paths;
    for (const char* format : readable_results) {
        const auto& path = paths.emplace_back(folder / fmt::format("{}.{}", stem, format));
        if (std::ranges::count(formats, format) > 0 || !is_file(path) ||
            origin_of(path).command != "align")
            continue;
        if (const auto older = speech_in_file(path); older && spoken_form(older->text()) != now)
            observer.warning(path.string() +
                             " is from before the text changed; write that format again");
    }
    compare_with_first_result(paths, transcript);
}

void find_names_deleted_since(const std::filesystem::path& earlier, Transcript& transcript) {
    const std::optional<Transcript> before = same_talk_in(earlier, transcript);
    if (!before || std::abs(before->duration - transcript.duration) > milliseconds(10)) return;
    const std::vector<Interval> times = times_of_names_gone(*before, transcript);
    uncover_places_of_names(times, before->segments, transcript);
    leave_gaps_for_names(times, transcript);
}

Transcript with_changed_names(const Document& document) {
    Transcript transcript;
    if (document.transcript() != nullptr) {
        transcript = *document.transcript();
    } else {
        transcript.segments.emplace_back().text =
            document.text().substr(title_in(document.text()).size());
        recall_names_in_paths(transcript, job_name_of(document.source()));
    }
    find_names_changed_in(document.source(), transcript);
    for (std::string& name :
         names_taken_out(join(transcript.made_rarer, ", "), text_and_speakers(transcript)))
        transcript.edited_out.push_back(std::move(name));
    return transcript;
}

}  // namespace earful
