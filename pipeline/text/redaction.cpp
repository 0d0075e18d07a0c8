#include "pipeline/text/redaction.h"

#include <map>

#include "audio/censor.h"
#include "pipeline/formats/cells.h"
#include "pipeline/formats/json.h"
#include "pipeline/formats/transcript_formats.h"
#include "pipeline/text/passages.h"
#include "support/error.h"
#include "support/fingerprint.h"
#include "support/text.h"

namespace earful {
namespace fs = std::filesystem;
namespace {

/// Models end a drawn-out word early, and leave the rest of it in the pause.
constexpr Samples most_of_a_pause = milliseconds(400);
/// Encoders pad audio, and the last subtitle may outstay it.
constexpr Samples duration_slack = milliseconds(2000);
constexpr std::string_view review_ending = ".review.tsv";
constexpr const char* made_up_stem = "redacted-";

/// A mark's label stands where it begins within `whole`, and nothing stands for the rest of it.
std::string redacted_within(std::string_view text, std::span<const Mark> marks, TextSpan part,
                            TextSpan whole) {
    std::string result;
    std::size_t done = part.from;
    for (auto mark = std::ranges::partition_point(
             marks, [&](const Mark& one) { return one.span.to <= part.from; });
         mark != marks.end() && mark->span.from < part.to; ++mark) {
        if (mark->span.from > done) result += TextSpan{done, mark->span.from}.in(text);
        if (std::max(mark->span.from, whole.from) >= part.from) result += '[' + mark->label + ']';
        done = std::min(mark->span.to, part.to);
    }
    return result += TextSpan{done, part.to}.in(text);
}

void redact_segment(Transcript::Segment& segment, TextSpan span, std::string_view text,
                    std::span<const Mark> marks) {
    span.from = std::min(span.to, text.find_first_not_of(' ', span.from));
    const std::string lead = segment.text.starts_with(' ') ? " " : "";
    segment.text = lead + redacted_within(text, marks, span, span);
    std::vector<Word> words;
    for (std::size_t done = span.from; Word & word : segment.words) {
        const std::size_t end = text.find(trim(word.text), done) + trim(word.text).size();
        const TextSpan own{std::exchange(done, end), end};
        const std::string kept = redacted_within(text, marks, own, span);
        const auto mark = std::ranges::partition_point(
            marks, [&](const Mark& one) { return one.span.to <= own.from; });
        if (!words.empty() && mark != marks.end() && mark->span.from < own.from) {
            words.back().text += kept;
            words.back().time.end = std::max(words.back().time.end, word.time.end);
        } else {
            words.push_back({(words.empty() ? lead : "") + kept,
                             word.time,
                             kept == own.in(text) ? word.probability : 1,
                             {}});
        }
    }
    segment.words = std::move(words);
}

/// It shows what is left around each mark, and never what was there.
std::string review_list(const Document& document, std::span<const Mark> marks,
                        std::span<const Interval> silenced) {
    std::string table = "start\tend\tlabel\tfound_by\tcontext\n";
    for (std::size_t index = 0; index < marks.size(); ++index) {
        const Mark& mark = marks[index];
        table += silenced.empty() ? "\t"
                                  : json_seconds(silenced[index].start) + '\t' +
                                        json_seconds(silenced[index].end);
        table += fmt::format(
            "\t{}\t{}\t{}\n", tsv_cell(mark.label), name_of(mark.cause),
            tsv_cell(redacted_text(document, marks, sentences_around(document.text(), mark.span))));
    }
    return table;
}

void refuse_to_replace(const fs::path& path, bool is_ours, std::span<const fs::path> originals) {
    std::error_code ignored;
    for (const fs::path& original : originals) {
        if (fs::equivalent(path, original, ignored))
            fail<UsageError>("{} is an original; choose another folder", path.string());
    }
    if (!is_ours && fs::exists(path, ignored))
        fail("{} is there already, and no earlier redaction wrote it; choose another folder",
             path.string());
}

void warn_of_leftovers(const fs::path& prefix, const std::vector<fs::path>& written,
                       Observer& observer) {
    std::vector<std::string> extensions{extension_of(Container::wav),
                                        extension_of(Container::flac)};
    for (const TranscriptFormat& format : transcript_formats())
        extensions.emplace_back(format.name);
    for (const std::string& extension : extensions) {
        const fs::path path = prefix.string() + '.' + extension;
        if (std::error_code ignored;
            fs::exists(path, ignored) && std::ranges::count(written, path) == 0)
            observer.warning(
                path.string() +
                " is not from this run, and may still hold what was redacted; do not share it");
    }
}

/// Redacting more changes a made-up name, so the last attempt is not replaced.
void warn_of_earlier_attempts(const fs::path& review, const std::string& plain_stem,
                              Observer& observer) {
    std::error_code ignored;
    for (const auto& entry : fs::directory_iterator(review.parent_path(), ignored)) {
        const std::string name = entry.path().filename();
        if (!name.ends_with(review_ending) || name == review.filename()) continue;
        const std::string stem = name.substr(0, name.size() - review_ending.size());
        if (stem == plain_stem || stem.starts_with(made_up_stem))
            return observer.warning(
                fmt::format("the folder also holds {}.* from an earlier run; if that was of this "
                            "input, it may still hold what was redacted, so do not share it",
                            stem));
    }
}

std::unique_ptr<DraftFile> redacted_audio(const Document& document, std::vector<Interval> silenced,
                                          const fs::path& path, const RedactionOutput& output,
                                          Observer& observer, const Cancellation& cancellation) {
    auto [draft, length] = censor(output.audio, std::move(silenced), output.beeps,
                                  std::make_unique<DraftFile>(path, Audience()), output.container,
                                  observer, cancellation);
    // Subtitles, and other programs' JSON, tell only when the last words end.
    const Transcript& transcript = *document.transcript();
    const Samples stated = transcript.duration;
    if (length < stated - duration_slack ||
        (!transcript.gate.empty() && !document.source().ends_with(".jsonl") &&
         length > stated + duration_slack)) {
        fail("{} lasts {}, and the transcript {}; give the recording that was transcribed",
             output.audio.string(), clock_text(to_seconds(length)), clock_text(to_seconds(stated)));
    }
    if (!transcript.gaps.empty())
        observer.warning(
            fmt::format("speech from {} has no text, so nothing in it is redacted; listen to the "
                        "transcript's gaps",
                        clock_text(to_seconds(transcript.gaps.front().time.start))));
    return std::move(draft);
}

}  // namespace

std::string redacted_text(const Document& document, std::span<const Mark> marks, TextSpan part) {
    return redacted_within(document.text(), marks, part, part);
}

Transcript redacted_transcript(const Document& document, std::span<const Mark> marks,
                               const std::string& source) {
    Transcript transcript = *document.transcript();
    transcript.source = source;
    transcript.model = fs::path(transcript.model).filename();
    std::map<std::string, std::size_t> speakers;
    const auto hide = [&](std::string& speaker) {
        if (is_named_speaker(speaker))
            speaker = fmt::format("speaker {}",
                                  speakers.emplace(speaker, speakers.size() + 1).first->second);
    };
    for (std::size_t index = 0; Transcript::Segment & segment : transcript.segments) {
        redact_segment(segment, document.span_of_segment(index++), document.text(), marks);
        hide(segment.speaker);
    }
    for (Transcript::Gap& gap : transcript.gaps) hide(gap.speaker);
    return transcript;
}

std::vector<Interval> times_to_silence(const Document& document, std::span<const Mark> marks,
                                       Samples margin) {
    std::vector<Interval> times;
    for (const Mark& mark : marks) {
        const auto time = document.time_of(mark.span);
        if (!time) return {};
        const Interval wide =
            overlap_of({time->start - most_of_a_pause, time->end + most_of_a_pause},
                       *document.room_around(mark.span));
        times.push_back({std::max<Samples>(0, wide.start - margin), wide.end + margin});
    }
    return times;
}

void check_redaction_output(const Document& document, const RedactionOutput& output) {
    if (document.transcript() == nullptr &&
        (!output.audio.empty() || output.formats != std::vector<std::string>{"txt"}))
        fail<UsageError>("{} has no times, so it can only become txt; give JSON or subtitles",
                         document.source());
    check_folder_writable(output.folder);
    if (Observer silent; !output.audio.empty()) {
        const AudioReader audio(output.audio, silent, Cancellation::never(), {.exact = true});
        SoundWriter::check(output.container, audio.source_format(), output.audio);
    }
}

std::vector<fs::path> write_redaction(const Document& document, std::span<const Mark> marks,
                                      std::span<const std::string> terms,
                                      const RedactionOutput& output, Observer& observer,
                                      const Cancellation& cancellation) {
    const std::string plain_stem =
        document.source() == "-" ? "stdin" : fs::path(document.source()).stem().string();
    std::string stem = plain_stem;
    if (gives_away(stem, document, marks, terms))
        stem = made_up_stem +
               fingerprint_of(redacted_text(document, marks, {0, document.text().size()}))
                   .substr(0, 6);
    const std::string prefix = output.folder / stem;
    const fs::path review = prefix + std::string(review_ending);
    const fs::path audio =
        output.audio.empty() ? "" : prefix + '.' + extension_of(output.container);
    std::vector<fs::path> paths;
    paths.reserve(output.formats.size() + 2);
    for (const std::string& format : output.formats)
        paths.emplace_back(fmt::format("{}.{}", prefix, format));
    if (!audio.empty()) paths.push_back(audio);
    std::error_code ignored;
    for (const fs::path& path : paths)
        refuse_to_replace(path, fs::exists(review, ignored),
                          std::array{fs::path(document.source()), output.audio});

    create_folder(output.folder);
    const std::vector<Interval> silenced = times_to_silence(document, marks, output.margin);
    const auto sound =
        audio.empty() ? nullptr
                      : redacted_audio(document, silenced, audio, output, observer, cancellation);
    write_file_atomically(review, review_list(document, marks, silenced), {});
    if (sound) sound->commit();
    if (document.transcript() == nullptr) {
        write_file_atomically(paths.front(),
                              redacted_text(document, marks, {0, document.text().size()}), {});
    } else {
        const Transcript transcript = redacted_transcript(document, marks, audio.filename());
        for (std::size_t index = 0; index < output.formats.size(); ++index)
            write_file_atomically(
                paths[index],
                find_transcript_format(output.formats[index]).write(transcript, output.cues), {});
    }
    warn_of_leftovers(prefix, paths, observer);
    if (stem != plain_stem) warn_of_earlier_attempts(review, plain_stem, observer);
    paths.push_back(review);
    return paths;
}

}  // namespace earful
