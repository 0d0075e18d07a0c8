#include "app/cli/batch.h"
#include "app/cli/term_lists.h"
#include "app/cli/text_input.h"
#include "app/cli/transcript_output.h"
#include "pipeline/live/recordings.h"
#include "pipeline/text/earlier_removals.h"
#include "pipeline/text/earlier_results.h"
#include "pipeline/text/edits_since.h"
#include "pipeline/text/findings.h"
#include "pipeline/text/phrases.h"
#include "pipeline/text/redaction.h"
#include "pipeline/text/share_folder.h"
#include "pipeline/text/stray_names.h"
#include "support/text.h"

namespace earful::cli {
namespace {

RedactionRequest request_of(const RedactCommand& command) {
    RedactionRequest request{
        {labels_for_model(checked_labels(command.request.labels)), {}, command.request.threshold}};
    for (const std::string& list : term_lists(command.terms))
        std::ranges::copy(terms_in(list), std::back_inserter(request.terms));
    if (!command.terms.empty() && request.terms.empty())
        fail<UsageError>("--terms {} holds no term; add some, or leave it out",
                         command.terms.front());
    for (const std::string& list : term_lists(command.people))
        std::ranges::copy(terms_in(list), std::back_inserter(request.people));
    if (!command.people.empty() && request.people.empty())
        fail<UsageError>("--people {} holds no name; add some, or leave it out",
                         command.people.front());
    request.keeps_contacts = command.keeps_contacts;
    if (request.keeps_contacts &&
        request.entities.labels.size() < checked_labels(command.request.labels).size())
        fail<UsageError>("--keep-contacts contradicts the labels phone and email; leave one out");
    if (command.request.labels.empty() && request.terms.empty() && request.people.empty())
        fail<UsageError>(
            "nothing was named to redact; give --labels person,place or --terms, or --labels "
            "phone,email for those alone");
    return request;
}

RedactionOutput output_for(const Document& document, const RedactCommand& command) {
    RedactionOutput output = command.output;
    output.cues = command.formats.cues;
    output.has_page_sound = command.formats.has_page_sound;
    if (!command.formats.names.empty()) {
        output.formats = checked_formats(command.formats, true);
    } else if (document.transcript() == nullptr) {
        output.formats = {"txt"};
    } else if (const TranscriptFormat* own = subtitle_format_of(document.source())) {
        output.formats = {std::string(own->name)};
    }
    AudioRedactionOptions& audio = output.audio;
    audio.track = command.input.track;
    audio.speech_model = command.input.transcriber.model;
    audio.threads = command.compute.threads;
    if (audio.recording.empty() && !is_text_input(document.source()) &&
        std::filesystem::is_regular_file(document.source()))
        audio.recording = document.source();
    if (audio.recording.empty() && command.takes_own_audio && document.transcript() != nullptr) {
        const auto found = audio_of(*document.transcript(), document.source());
        if (found.empty())
            fail("{} has no recording that could be found; redact it alone, with --audio FILE",
                 document.source());
        if (found.size() > 1)
            fail(
                "{} has two recordings; give --audio {} or --audio {}, each with a folder of its "
                "own",
                document.source(), found.front().string(), found.back().string());
        audio.recording = found.front();
    }
    if (audio.recording.empty() && audio.beeps)
        fail<UsageError>("--beep needs a recording; give --audio FILE");
    return output;
}

/// An input's lists of names, as in `Transcript`, which a plain text has no place for.
struct EditedNames {
    std::vector<std::string> edited_out;
    std::vector<std::string> made_rarer;
    bool is_named_for_one = false;  ///< Its file is, for a name that has left it.
};
using Edited = std::span<const EditedNames>;

/// Gives a transcript what is known of its changed names, and takes those out of a text's title.
EditedNames follow_changed_names(Document& document) {
    Transcript edited = with_changed_names(document);
    EditedNames names{
        edited.edited_out, edited.made_rarer,
        is_named_for_one_gone(std::filesystem::path(document.source()).stem().string(), edited)};
    if (document.transcript() != nullptr) {
        document = {std::move(edited), document.source()};
    } else if (const std::string title = title_in(document.text()); !title.empty()) {
        document = {title_for(title, edited) + document.text().substr(title.size()),
                    document.source()};
    }
    return names;
}

/// A name that was edited out of one input must not stay in the others.
void mark_names_edited_out(std::span<const Document> documents, Edited edited,
                           std::span<std::vector<Mark>> marks) {
    if (documents.size() < 2) return;
    Phrases names;
    for (const EditedNames& one : edited) {
        for (const std::string& name : names_held_in(join(one.edited_out, ", "), one.made_rarer))
            names.add(name, "REDACTED", Mark::Cause::mention);
    }
    for (std::size_t i = 0; i < documents.size(); ++i)
        marks[i] = marks_by(names, documents[i], std::move(marks[i]), false);
}

/// A transcript's are found as it is written, with their times.
void warn_of_names_left_in_text(const Document& document, std::span<const Mark> marks,
                                const EditedNames& edited, Console& console) {
    if (document.transcript() != nullptr || edited.made_rarer.empty()) return;
    const std::string text = redacted_text(document, marks, {0, document.text().size()});
    for (const std::string& name : names_held_in(text, edited.made_rarer))
        console.warning(
            fmt::format(R"("{}" was changed or deleted, but is still in the text of {})", name,
                        document.source()));
}

/// One of Earful's documents has a file's name as its title, in which words may run together.
void hide_telling_title(const Document& document, const RedactionRequest& secrets,
                        bool is_stem_telling, std::vector<Mark>& marks) {
    const TextSpan title{0,
                         document.transcript() != nullptr ? 0 : title_in(document.text()).size()};
    if (title.to == 0) return;
    const std::string stem = valid_utf8(std::filesystem::path(document.source()).stem().string());
    // The rest of such a name may be a surname that nobody says.
    const bool is_partly_marked =
        title.in(document.text()).find(' ') == std::string_view::npos &&
        std::ranges::any_of(marks, [&](const Mark& mark) {
            return mark.span.overlaps(title) && mark.span.to - mark.span.from < title.to;
        });
    if (!is_partly_marked &&
        !(is_stem_telling && bare_form(title.in(document.text())) == bare_form(stem)) &&
        !gives_away(redacted_text(document, marks, title), document, {}, secrets))
        return;
    std::erase_if(marks, [&](const Mark& mark) { return mark.span.overlaps(title); });
    marks.insert(marks.begin(), {title, "REDACTED", Mark::Cause::mention});
}

/// What goes from one input must not stay in the file name or the title of any.
void hide_telling_names(std::span<const Document> documents, Edited edited,
                        const RedactionRequest& request, std::span<std::vector<Mark>> marks,
                        std::span<RedactionOutput> outputs) {
    std::set<std::string> removed;
    for (std::size_t i = 0; i < documents.size(); ++i) {
        for (const Mark& mark : marks[i]) removed.emplace(mark.span.in(documents[i].text()));
    }
    const RedactionRequest all{{}, {removed.begin(), removed.end()}};
    for (std::size_t i = 0; i < documents.size(); ++i) {
        const std::string stem = std::filesystem::path(documents[i].source()).stem().string();
        outputs[i].hides_name =
            gives_away(stem, documents[i], {}, all) || edited[i].is_named_for_one;
        hide_telling_title(
            documents[i], all,
            outputs[i].hides_name || gives_away(stem, documents[i], marks[i], request), marks[i]);
    }
}

std::string count_of_places(std::size_t count) {
    return count == 1 ? "1 place" : fmt::format("{} places", count);
}

void write_one(const Document& document, std::span<const Mark> marks, const SpeakerNumbers& numbers,
               const RedactionRequest& request, RedactionOutput output, const Invocation& context) {
    Console& console = context.console;
    if (!output.audio.recording.empty())
        output.audio.progress = console.audio_progress(output.audio.recording.string(),
                                                       document.transcript()->duration);
    const auto [paths, further, has_picture] =
        write_redaction(document, marks, numbers, request, output, console, context.cancellation);

    std::vector<std::string> names;
    names.reserve(paths.size());
    for (const auto& path : paths) names.push_back(path.string());
    console.result(marks_as_text(document, marks) + silences_as_text(further));
    console.notice(
        fmt::format("redacted {} in {}", count_of_places(marks.size()), join(names, ", ")));
    if (subtitle_format_of(document.source()) != nullptr)
        console.notice(
            "the subtitles are laid out and timed anew, without their styles, positions or line "
            "breaks");
    if (paths.front().filename().string().starts_with(made_up_stem(document.source()))) {
        console.notice(document.source() +
                       " has a name that may give something away, so its results have another");
    } else if (is_text_input(document.source()) && origin_of(document.source()).command.empty()) {
        tell_of_unspoken_word_in(job_name_of(document.source()) + '.', "the results' names have",
                                 document.text().substr(title_in(document.text()).size()), console);
    }
    if (const auto speakers = document.named_speakers();
        document.transcript() != nullptr && !speakers.empty())
        console.notice("these were taken for speakers, and are now numbers: " +
                       join({speakers.begin(), speakers.end()}, ", ") +
                       (request.seeks_people() ? ""
                                               : "; their names stay in the text unless they are "
                                                 "terms, or you give --labels person"));
    if (!further.empty())
        console.notice(
            fmt::format("the audio is also silent in {} that the transcript does not mark, such as "
                        "speech that it lacks",
                        count_of_places(further.size())));
    if (has_picture)
        console.warning(
            "the video's picture is unchanged, with any faces, lips and names on screen; "
            "--no-video leaves it out");
}

}  // namespace

ExitStatus run(const RedactCommand& command, const Invocation& context) {
    Console& console = context.console;
    RedactionRequest request = request_of(command);
    refuse_file_as_folder(command.output.folder, {"wav", "flac", "mp4", "mov", "mkv", "webm"},
                          false);
    if (command.input.inputs.size() > 1 && !command.output.audio.recording.empty())
        fail<UsageError>("--audio is for a single transcript; for several, give --with-audio");
    std::vector<Document> documents = read_inputs(command.input, command.compute, context);
    // A name may be known only from the one that could not be read.
    if (documents.size() < command.input.inputs.size()) return failed;
    std::vector<EditedNames> edited;
    for (Document& document : documents) {
        if (document.transcript() == nullptr)
            document = {intended_text_of(document, console), document.source()};
        edited.push_back(follow_changed_names(document));
    }
    std::vector<RedactionOutput> outputs;
    outputs.reserve(documents.size());
    for (const Document& document : documents)
        check_redaction_output(document, outputs.emplace_back(output_for(document, command)));

    Compute compute(command.compute.precision, command.compute.threads);
    auto marks =
        find_marks(documents, request, command.model, compute, console, context.cancellation);
    mark_names_edited_out(documents, edited, marks);
    Pseudonyms pseudonyms(command.output.folder, console, context.cancellation);
    const bool has_more =
        carry_over_removals(command.output.folder, documents, marks, request, console);
    hide_telling_names(documents, edited, request, marks, outputs);
    const std::vector<SpeakerNumbers> speakers =
        pseudonyms.assign(documents, marks, request.people);
    std::size_t written = 0;
    for (std::size_t i = 0; i < documents.size(); ++i) try {
            if (documents.size() > 1) console.result(heading_for(documents[i].source(), i == 0));
            warn_of_names_left_in_text(documents[i], marks[i], edited[i], console);
            write_one(documents[i], marks[i], speakers[i], request, outputs[i], context);
            ++written;
        } catch (const DiskFull&) {
            throw;
        } catch (const UsageError&) {
            throw;
        } catch (const Error& error) {
            console.error(error);
        }
    if (written > 0 && has_more) console.notice(removals_carried_over);
    if (written > 0)
        console.notice(
            "redaction can miss things, above all a name that was misheard; read and listen before "
            "you share");
    return written == documents.size() ? done : failed;
}

}  // namespace earful::cli
