#include "app/cli/batch.h"
#include "app/cli/transcribe.h"
#include "app/cli/transcript_output.h"
#include "pipeline/align/alignment.h"
#include "pipeline/text/edits_since.h"
#include "pipeline/text/file_links.h"
#include "pipeline/text/path_names.h"
#include "pipeline/text/stray_names.h"
#include "pipeline/text/unused_corrections.h"
#include "pipeline/text/unwritten_speech.h"
#include "pipeline/transcript/edited_names.h"
#include "pipeline/transcript/renamed_speakers.h"
#include "pipeline/transcript/wording.h"
#include "support/fingerprint.h"
#include "support/pattern.h"
#include "support/text.h"

namespace earful::cli {
namespace {

/// Only JSON has a place for them.
void report_unspoken(const Transcript& transcript, const std::string& file, Console& console) {
    constexpr std::size_t most_shown = 5;
    constexpr std::size_t widest = 60;
    const std::span passages(*transcript.unspoken);
    for (const auto& [place, text] : passages.first(std::min(most_shown, passages.size()))) {
        const std::string_view start = clip_to_columns(text, widest);
        console.warning(fmt::format(
            R"({} has "{}{}", which is not spoken at {}, and is left out of all but JSON's "unspoken")",
            file, start, start == text ? "" : "…", clock_text(to_seconds(place))));
    }
    if (passages.size() > most_shown)
        console.warning(fmt::format("{} more passages are left out; -f json lists them all",
                                    passages.size() - most_shown));
}

/// Whether it is one of Earful's documents, but without the recording's name as its title.
bool has_lost_its_title(const Document& document, const std::string& stem) {
    static const Pattern opening(R"(\A(?:[^\n]*+\n\n)?\[\d++:\d\d:\d\d\])");
    if (document.transcript() != nullptr ||
        !is_among(extension_of_file(document.source()), ".docx .html .md"))
        return false;
    const std::string text(trim(intended_text_of(document, Observer::nobody())));
    return opening.is_in(text) && bare_form(title_in(text)) != bare_form(valid_utf8(stem));
}

/// A mix would hide the words that such a text has of people who talk at once.
bool is_of_split_channels(const Document& document, std::span<const ScriptWord> script) {
    return (document.transcript() != nullptr && document.transcript()->has_split_channels) ||
           std::ranges::any_of(script, is_channel, &ScriptWord::speaker);
}

}  // namespace

ExitStatus run(const AlignCommand& command, const Invocation& context) {
    TranscribeCommand listening = command.listening;
    BatchOptions& batch = listening.batch;
    const std::string& input = batch.inputs.front();
    if (input == "-" && command.text == "-")
        fail<UsageError>("standard input can be read only once; give - once");
    if (is_folder(input) || (input != "-" && is_text_input(input) && !input.ends_with(".jsonl")))
        fail<UsageError>("{} is not a recording; give the recording first, and then its text",
                         input);
    const std::filesystem::path folder = batch.output_folder;
    const std::vector<std::string> formats = checked_formats(listening.formats, !folder.empty());
    const std::string stem = std::filesystem::path(input).stem().string();
    for (const std::string& format : formats) {
        if (!folder.empty())
            refuse_to_overwrite(command.text, folder / fmt::format("{}.{}", stem, format));
    }
    const std::string contents = is_file(command.text) ? fingerprint_of_contents(command.text) : "";
    const Document document = read_document(command.text, context.console);
    CorrectionsBeside().warn_of_any(document, context.console);
    const std::vector<ScriptWord> script = script_of(document, context.console, input);
    std::string whole;
    for (const ScriptWord& word : script)
        whole += fmt::format("{}\t{}\t{}\n", word.text, word.speaker, word.starts_paragraph);

    if (is_of_split_channels(document, script)) listening.channels = Channels::split;
    listening.transcriber.style = Style::verbatim;
    listening.transcriber.timing = Timing::word;
    batch.records = folder / ".earful/align";
    batch.audience = Audience::of(command.text);
    const auto align = [&](Transcript& transcript, Presentation& presentation) {
        const Transcript heard = std::move(transcript);
        transcript = aligned(script, command.text, heard, context.console);
        find_names_edited(valid_utf8(heard.text()), names_of_speakers_in(heard), transcript);
        std::ranges::move(
            names_left_as_speakers(heard.text(), transcript, command.text, context.console),
            std::back_inserter(transcript.edited_out));
        find_names_changed_in(command.text, transcript);
        recall_names_in_paths(transcript, stem);
        const std::string saved = stem + ".json";
        if (!folder.empty()) {
            compare_with_earlier_results(folder, stem, formats, transcript, context.console);
            find_names_deleted_since(folder / saved, transcript);
        }
        find_names_deleted_since(std::filesystem::path(command.text).replace_filename(saved),
                                 transcript);
        if (input != "-" && has_lost_its_title(document, stem)) {
            presentation.title = Presentation().title;
            if (!is_named_for_one_gone(stem, transcript))
                context.console.warning(fmt::format(
                    R"({} lacks the title "{}", and so do the results; it is still in their file names, and in the "source" of any JSON)",
                    command.text, stem));
        }
        report_unspoken(transcript, command.text, context.console);
        if (command.listening.formats.listens)
            check_page_sound(
                transcript, heard, presentation, context.console,
                {.threads = listening.compute.threads, .precision = listening.compute.precision});
        tell_of_page_sound(transcript, presentation, context.console);
    };
    // No other text's results may replace this one's: they may be a piped text's only copy, and one
    // of the two may lack the other's changes of names.
    const ExitStatus status = run_transcription(
        "align " + fingerprint_of(is_file(command.text) ? real_path(command.text).string() : whole),
        listening, {fingerprint_of(whole), align}, context);
    if (status == done && !folder.empty() && !contents.empty())
        note_aligned_text(folder / stem, command.text, contents);
    return status;
}

}  // namespace earful::cli
