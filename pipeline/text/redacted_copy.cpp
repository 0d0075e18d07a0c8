#include "pipeline/text/redacted_copy.h"

#include "audio/video_copy.h"
#include "pipeline/jobs/folder_records.h"
#include "pipeline/text/earlier_removals.h"
#include "pipeline/text/passages.h"
#include "pipeline/text/redaction.h"
#include "pipeline/text/replaced_names.h"
#include "pipeline/text/share_folder.h"
#include "pipeline/text/stray_names.h"
#include "pipeline/transcript/formats/cells.h"
#include "pipeline/transcript/formats/json.h"
#include "pipeline/transcript/formats/transcript_formats.h"
#include "support/error.h"
#include "support/fingerprint.h"
#include "support/pattern.h"
#include "support/text.h"

namespace earful {
namespace {

constexpr const char* review_extension = "review.tsv";

/// It shows what is left around each mark, and never what was there.
std::string review_list(const Document& document, std::span<const Mark> marks, Samples margin,
                        std::span<const FurtherSilence> further) {
    const auto cells_of = [](Interval time) {
        return json_seconds(time.start) + '\t' + json_seconds(time.end);
    };
    const std::vector<Interval> silenced = times_to_silence(document, marks, margin);
    std::string table = "start\tend\tlabel\tfound_by\tcontext\n";
    for (std::size_t index = 0; index < marks.size(); ++index) {
        const Mark& mark = marks[index];
        table += fmt::format(
            "{}\t{}\t{}\t{}\n", silenced.empty() ? "\t" : cells_of(silenced[index]),
            tsv_cell(mark.label), name_of(mark.cause),
            tsv_cell(redacted_text(document, marks, sentences_around(document.text(), mark.span))));
    }
    for (const FurtherSilence& silence : further)
        table += fmt::format("{}\t{}\t{}\t\n", cells_of(silence.time), tsv_cell(silence.label),
                             name_of(Mark::Cause::listening));
    return table;
}

/// Those that were edited out of the transcript are known only by ear.
RedactionRequest with_names_in(std::span<const FurtherSilence> silences, RedactionRequest request) {
    static const Pattern name(R"(\p{Lu}\p{L}{2,})");
    for (const FurtherSilence& silence : silences) {
        for (const TextSpan span : name.find_all(silence.heard))
            request.other_names.emplace_back(span.in(silence.heard));
    }
    return request;
}

}  // namespace

void check_redaction_output(const Document& document, const RedactionOutput& output) {
    const bool has_audio = !output.audio.recording.empty();
    if (document.transcript() == nullptr &&
        (has_audio || output.formats != std::vector<std::string>{"txt"}))
        fail<UsageError>("{} has no times, so it can only become txt; give JSON or subtitles",
                         document.source());
    check_folder_writable(output.folder);
    if (has_audio) check_recording(output.audio);
}

RedactedCopy write_redaction(const Document& document, std::span<const Mark> marks,
                             const SpeakerNumbers& speakers, const RedactionRequest& request,
                             const RedactionOutput& output, Observer& observer,
                             const Cancellation& cancellation) {
    const std::filesystem::path source = document.source();
    const std::filesystem::path& recording = output.audio.recording;
    const std::string sound = recording.empty() ? "" : extension_of(output.audio.container);
    const std::string video = recording.empty() || !output.audio.keeps_picture
                                  ? ""
                                  : video_copy_extension(recording, output.audio.track);
    const std::string text = redacted_text(document, marks, {0, document.text().size()});
    const RedactionRequest secrets = secrets_of(document, marks, request);

    std::vector<std::string> extensions = output.formats;
    if (!sound.empty()) extensions.push_back(sound);
    if (!video.empty()) extensions.push_back(video);
    extensions.emplace_back(review_extension);
    const JobSettings settings{output.folder,
                               extensions,
                               fingerprint_of(text + join(secrets.terms, "\n")),
                               true,
                               "redact",
                               records_apart_from(output.folder, "redact"),
                               Audience::of(recording)};
    std::optional<ShareFolder> folder;
    const auto open_folder = [&](const RedactionRequest& whole, Observer& told) {
        folder.emplace(
            settings,
            ShareFolder::Contents{document, recording, text, secrets_of(document, marks, whole)},
            output.hides_name || gives_away(source.stem().string(), document, marks, whole), told);
    };
    // This refuses what it can before the slow work. Listening may then find more names.
    open_folder(request, sound.empty() ? observer : Observer::nobody());
    const std::string print = fingerprint_of_sound(document, recording);
    RedactedAudio audio;
    if (!sound.empty()) {
        folder.reset();
        const auto open_draft = [&](std::span<const FurtherSilence> further) {
            if (!folder) open_folder(with_names_in(further, request), observer);
            return folder->draft(sound);
        };
        AudioRedactionOptions options = output.audio;
        options.silenced_before = places_silenced_before(output.folder, print);
        audio = redact_audio(document, marks, secrets, options, open_draft, observer, cancellation);
    }
    std::ranges::sort(audio.further, {}, [](const FurtherSilence& one) { return one.time.start; });

    const auto film = video.empty() ? nullptr : folder->draft(video);
    if (film) write_video_copy(recording, audio.draft->file().path(), *film, cancellation);

    remember_removals(output.folder, document, marks, request, print);
    folder->start();
    const auto write = [&](const std::string& extension, std::string_view contents) {
        const auto draft = folder->draft(extension);
        draft->write(contents);
        folder->publish(*draft);
    };
    write(review_extension,
          review_list(document, marks, margin_for(document, output.audio), audio.further));
    if (audio.draft) folder->publish(*audio.draft);
    if (film) folder->publish(*film);
    if (document.transcript() == nullptr) {
        write("txt", text);
    } else {
        Transcript transcript = redacted_transcript(
            document, marks, sound.empty() ? "" : folder->path_of(sound).filename().string(),
            speakers);
        std::ranges::move(audio.made_rarer, std::back_inserter(transcript.made_rarer));
        warn_of_mentions_left(transcript, observer);
        Presentation presentation{
            output.cues, folder->path_of("txt").stem().string(), {}, &cancellation, true};
        if (!sound.empty() && output.has_page_sound)
            presentation.recordings = {folder->path_of(sound)};
        for (const std::string& format : output.formats)
            write(format, find_transcript_format(format).write(transcript, presentation));
    }
    folder->finish();
    warn_of_replaced_names_in(text, output.folder, source.stem().string(), observer);

    RedactedCopy copy{{}, std::move(audio.further), film != nullptr};
    for (const std::string& extension : extensions)
        copy.paths.push_back(folder->path_of(extension));
    return copy;
}

}  // namespace earful
