#include "pipeline/text/changed_names.h"

#include <algorithm>
#include <array>
#include <set>

#include "pipeline/dataset/manifest.h"
#include "pipeline/jobs/folder_records.h"
#include "pipeline/text/document.h"
#include "pipeline/text/edits_since.h"
#include "pipeline/text/path_names.h"
#include "pipeline/text/phrases.h"
#include "pipeline/text/replaced_names.h"
#include "pipeline/text/share_folder.h"
#include "pipeline/text/stray_names.h"
#include "pipeline/text/talk_copies.h"
#include "pipeline/text/undone_replacements.h"
#include "pipeline/transcript/edited_names.h"
#include "pipeline/transcript/formats/transcript_formats.h"
#include "pipeline/transcript/wording.h"
#include "support/error.h"
#include "support/pattern.h"
#include "support/text.h"

namespace earful {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_names_shown = 10;

/// Whether it holds nothing but what a model made of the same talk. JSON is the original, and
/// stays.
bool is_outdated(const EarlierResults::Result& result, const Transcript& transcript) {
    return result.format != "json" && is_as_transcribed(result.path) &&
           TalkPrint(valid_utf8(transcript.text())).is_in(TalkPrint(result.said));
}

/// The words with a capital that the replacements look for, and that none of them writes.
std::vector<std::string> names_sought_by(const std::vector<Replacement>& replacements) {
    std::string replaced;
    std::string written = "Speaker";
    for (const auto& [from, to] : replacements) {
        replaced += ' ' + from;
        written += ' ' + to;
    }
    return names_taken_out(valid_utf8(replaced), valid_utf8(written));
}

/// A name may be typed in lower case. Each word that the transcript has with a capital gets one,
/// and so does one that has left it. One that was only joined, as in "git hub -> GitHub", gets
/// none.
std::vector<Replacement> with_capitals_of(const Transcript& transcript,
                                          std::vector<Replacement> replacements) {
    const auto forms_of = [](const std::vector<std::string>& names) {
        std::set<std::string> forms;
        for (const std::string& name : names) {
            for (PlainWord& part : letters_and_figures(name)) forms.insert(std::move(part.form));
        }
        return forms;
    };
    const std::set<std::string> kept = forms_of(names_taken_out(text_and_speakers(transcript), ""));
    const std::set<std::string> gone = forms_of(transcript.edited_out);
    for (Replacement& one : replacements) {
        const std::string typed = valid_utf8(one.from);
        const bool is_joined = bare_form(valid_utf8(one.to)) == bare_form(typed);
        for (const auto& [span, form] : plain_words(typed)) {
            if (!is_joined && (kept.contains(form) || gone.contains(form)))
                one.from += ' ' + capitalised(span.in(typed));
        }
    }
    return replacements;
}

/// The words that the replacements look for and do not only join, each with a capital.
std::string names_typed_in(const std::vector<Replacement>& replacements) {
    std::string names;
    for (const auto& [from, to] : replacements) {
        const std::string typed = valid_utf8(from);
        const std::string written = bare_form(valid_utf8(to));
        for (const auto& [span, form] : plain_words(typed)) {
            if (written.find(form) == std::string::npos) names += ' ' + capitalised(span.in(typed));
        }
    }
    return names;
}

/// A recording is often named for someone whose name is never said in it.
void add_unspoken_names(const std::string& paths, const std::vector<Replacement>& replacements,
                        Transcript& transcript) {
    if (replacements.empty()) return;
    const std::vector<std::string> sought = names_sought_by(replacements);
    const std::string known =
        text_and_speakers(transcript) + ' ' + join(transcript.edited_out, " ");
    for (std::string& name : names_taken_out(join(sought, " "), known)) {
        if (is_named_for(paths, {name})) transcript.edited_out.push_back(std::move(name));
    }
    // One in lower case may be of a list of spellings, so it must be a whole word of the path.
    add_names(names_held_in(paths, names_taken_out(names_typed_in(replacements), known)),
              transcript.edited_out);
    add_names(names_in_lower_case(sought, known), transcript.left_as_twins);
}

/// Those that one replacement takes out and another writes, as when two people swap names.
std::vector<std::string> names_given_away_by(const std::vector<Replacement>& replacements) {
    std::string replaced;
    for (const Replacement& one : replacements) replaced += ' ' + join(names_sought_by({one}), " ");
    return names_taken_out(replaced, join(names_sought_by(replacements), " "));
}

/// For a message, the first few names that `one` has more often than `other`, and that are not
/// `known`. Empty if there are none.
std::string names_listed_beyond(std::string_view one, std::string_view other,
                                std::string_view known) {
    auto names = names_taken_out(join(names_made_rarer(one, other), " "), known);
    names.resize(std::min(names.size(), most_names_shown));
    return join(names, R"(", ")");
}

bool is_of_another_input(const fs::path& folder, const JobRecord& job) {
    const std::string name = folder.lexically_relative(job.folder()).replace_extension().string();
    return folder.extension() == ".clips" && JobRecord::exists(name, job.records());
}

bool is_named_like_clip_of(const fs::path& path, const JobRecord& job) {
    static const Pattern number(R"(-\d{5,9}\.\w+$)");
    return number.replaced(valid_utf8(path.filename().string()), [](auto) { return "/"; }) ==
           valid_utf8(job.name().filename().string()) + '/';
}

void warn_of_older(const fs::path& result, Observer& observer) {
    observer.warning(result.string() +
                     " still holds a name that you changed; write it again, or leave it out when "
                     "you share the folder");
}

void warn_of_backup(const fs::path& backup, Observer& observer) {
    observer.warning(backup.string() +
                     " keeps a name that you changed; leave it out when you share the folder");
}

}  // namespace

void warn_of_parts_left(const Transcript& transcript, const std::vector<Replacement>& replacements,
                        Observer& observer) {
    if (replacements.empty()) return;
    const std::string text = text_and_speakers(transcript);
    const std::vector<std::string> sought =
        names_sought_by(with_capitals_of(transcript, replacements));
    std::string written;
    for (const Replacement& one : replacements) written += ' ' + valid_utf8(one.to);
    warn_of_handles(text, sought, written, observer);
    const std::vector<std::string> left = names_held_in(text, sought);
    for (const std::string& name : std::span(left).first(std::min(most_names_shown, left.size())))
        observer.warning(fmt::format(
            R"("{}" is still in the text or a speaker's name, alone or in a longer word; replace that too)",
            name));
    if (left.size() > most_names_shown)
        observer.warning(
            fmt::format("so are {} more parts of names", left.size() - most_names_shown));
}

void warn_of_files_around(const fs::path& path, const fs::path& origin,
                          const Transcript& transcript, Observer& observer) {
    const fs::path folder = real_path(path).parent_path();
    const std::string stem = job_name_of(path);
    const bool has_changes = !transcript.edited_out.empty() || !transcript.made_rarer.empty();
    // Only a folder with records is listed, since a program may write thousands of files.
    for (fs::path around = folder; around.has_relative_path(); around = around.parent_path()) {
        if (has_records_apart(around, "redact") &&
            (has_changes || real_path(origin).parent_path() != around))
            warn_of_redacted_folder(around, observer);
    }
    warn_of_replaced_names_in(text_and_speakers(transcript), folder, stem, observer);
    if (is_named_for_one_gone(stem, transcript))
        observer.warning(
            path.string() +
            " is named for someone whose name you changed; rename it before you share it");
    if (transcript.edited_out.empty()) return;
    for (const TranscriptFormat& format : transcript_formats()) {
        const fs::path other = path.parent_path() / fmt::format("{}.{}", stem, format.name);
        if (other.filename() == path.filename() || real_path(other) == real_path(origin)) continue;
        if (const auto content = is_file(other) ? content_of(other) : std::nullopt;
            content && holds_edited_out(said_with_speakers_in(*content), transcript))
            warn_of_older(other, observer);
    }
}

NamesChangedAmong::NamesChangedAmong(std::span<const Input> inputs) {
    if (inputs.size() < 2) return;
    for (const Input& input : inputs) try {
            if (!is_file(input.path) || !is_text_input(input.path)) continue;
            const Document document = read_document(input.path, Observer::nobody());
            if (document.transcript() == nullptr) continue;
            Transcript transcript = *document.transcript();
            find_names_changed_in(input.path, transcript);
            for (const std::string& name : transcript.made_rarer) {
                if (origins_.emplace(name, input.path).second) names_.push_back(name);
            }
        } catch (const Error&) {
            continue;  // Its own turn will name the cause.
        }
}

void NamesChangedAmong::warn_of_any_in(const Transcript& transcript, const std::string& path,
                                       Observer& observer) const {
    if (names_.empty()) return;
    for (const std::string& name : names_held_in(text_and_speakers(transcript), names_)) {
        if (origins_.at(name) != path)
            observer.warning(fmt::format(R"("{}" was changed in {}, but is still in {})", name,
                                         origins_.at(name), path));
    }
}

ChangedNames::ChangedNames(const JobRecord* job, std::span<const std::string> formats,
                           const std::vector<Replacement>& replacements, Observer& observer)
    : job_(job), formats_(formats), replacements_(replacements), observer_(observer) {
    if (job == nullptr) return;
    const fs::path folder = formats.empty() ? job->folder().parent_path() : job->folder();
    earlier_.emplace(folder, job->name());
    namesakes_ = namesakes_of(*job, folder);
}

bool ChangedNames::writes(std::string_view format) const {
    return std::ranges::count(formats_, format) > 0;
}

void ChangedNames::refuse_return(const Transcript& transcript) {
    if (earlier_)
        refuse_replaced_names(*job_, *earlier_, namesakes_, transcript, replacements_, observer_);
}

void ChangedNames::warn_of_return(const Transcript& transcript) {
    if (!earlier_) return;
    std::vector<const EarlierResults::Result*> changed;
    const auto look_in = [&](EarlierResults& results) {
        for (const EarlierResults::Result& one : results.all()) {
            if (one.format != manifest_extension && !job_->wrote(one.path) &&
                !is_as_transcribed(one.path))
                changed.push_back(&one);
        }
    };
    look_in(*earlier_);
    std::ranges::for_each(namesakes_, look_in);
    if (changed.empty()) return;
    const std::string text = valid_utf8(transcript.text());
    const TalkPrint talk(text);
    for (const EarlierResults::Result* result : changed) {
        const auto& [path, format, said] = *result;
        if (!talk.is_in(TalkPrint(said))) continue;
        // A pseudonym that a replacement has written is new too.
        std::string known = said;
        for (const Replacement& one : replacements_) known += ' ' + valid_utf8(one.to);
        const std::string names = names_listed_beyond(text, said, known);
        if (names.empty()) continue;
        const bool is_replaced = writes(format) && path == job_->output(format);
        return observer_.warning(fmt::format(
            R"(the new results have "{}", which {} lacks; if you took that name out, do not share them)",
            names, (is_replaced ? backup_path(path) : path).string()));
    }
}

void ChangedNames::warn_of_other_versions(const Transcript& transcript) {
    const std::string text = without_redaction_labels(text_and_speakers(transcript));
    for (EarlierResults& namesake : namesakes_) {
        for (const auto& [path, format, whole] : namesake.all()) {
            const std::string said = without_redaction_labels(whole);
            if (!TalkPrint(text).is_in(TalkPrint(said))) continue;
            if (const std::string names = names_listed_beyond(said, text, text);
                !names.empty() && !holds_edited_out(said, transcript))
                observer_.warning(fmt::format(
                    R"({} is of the same talk, and has "{}", which the new results lack)",
                    path.string(), names));
            if (const std::string names = names_listed_beyond(text, said, said); !names.empty())
                observer_.warning(fmt::format(
                    R"({} is of the same talk, and lacks "{}", which the new results have)",
                    path.string(), names));
        }
    }
}

void ChangedNames::find_in_results(Transcript& transcript) {
    if (!earlier_ || earlier_->all().empty()) return;
    const JobRecord& job = *job_;
    const std::string text = text_and_speakers(transcript);
    const TalkPrint talk(text);
    // Documents have their title and their labels among their words.
    std::string known = fmt::format("{} {} {} Speaker {}", text, valid_utf8(job.name().string()),
                                    Presentation().title, join(transcript.edited_out, " "));
    for (const auto& [path, format, said] : earlier_->all()) {
        if (!(job.wrote(path) || is_as_transcribed(path)) || !talk.is_in(TalkPrint(said))) continue;
        for (std::string& name : names_taken_out(without_redaction_labels(said), known)) {
            known += ' ' + name;
            transcript.edited_out.push_back(std::move(name));
        }
    }
}

void ChangedNames::keep_out(Transcript& transcript, Presentation& presentation) {
    follow(transcript, presentation.title);
    presentation.title = title_for(presentation.title, transcript);
    if (writes("json")) drop_stray_names(transcript, observer_);
}

void ChangedNames::follow(Transcript& transcript, const std::string& title) {
    if (job_ != nullptr) {
        const std::array<std::string, 1> manifest{manifest_extension};
        note_replaced_names(*job_, transcript, replacements_);
        keep_replaced_results(*job_, formats_.empty() ? manifest : formats_, replacements_,
                              text_and_speakers(transcript), observer_);
    }
    const std::string paths = fmt::format("{} {} {}", title, transcript.source,
                                          earlier_ ? earlier_->name().string() : "");
    add_unspoken_names(paths, replacements_, transcript);
    add_names(names_given_away_by(replacements_), transcript.left_as_twins);
    warn_of_parts_left(transcript, replacements_, observer_);
    warn_of_mentions_left(transcript, observer_);
    note_names_in_paths(transcript, title);
    if (job_ != nullptr && is_named_for_one_gone(job_->name().string(), transcript))
        observer_.warning(
            fmt::format("the results are named {}, which holds a name that you changed; {}",
                        job_->name().string(),
                        formats_.empty() ? "rename the input, and cut a new data set"
                                         : "rename them before you share them"));
    if (transcript.edited_out.empty()) return;
    if (earlier_) follow_in_results(*earlier_, transcript);
    for (EarlierResults& namesake : namesakes_) {
        for (const EarlierResults::Result& result : namesake.all()) {
            if (holds_edited_out(result.said, transcript)) warn_of_older(result.path, observer_);
        }
    }
}

void ChangedNames::follow_in_results(EarlierResults& earlier, const Transcript& transcript) const {
    const JobRecord& job = *job_;
    for (const TranscriptFormat& format : transcript_formats()) {
        for (const fs::path& backup : backups_of(job.output(format.name))) {
            if (holds_edited_out(said_with_speakers_in(content_of(backup).value_or("")),
                                 transcript))
                warn_of_backup(backup, observer_);
        }
    }
    for (const EarlierResults::Result& result : earlier.all()) {
        const bool is_cut_anew = formats_.empty() && result.format == manifest_extension;
        if (is_cut_anew || (writes(result.format) && job.wrote(result.path))) continue;
        // JSON that was edited by hand has its old words too.
        const bool holds_one = holds_edited_out(result.said, transcript) ||
                               (result.format == "json" &&
                                holds_edited_out(content_of(result.path).value_or(""), transcript));
        if (!holds_one) continue;
        if (!writes(result.format)) {
            warn_of_older(result.path, observer_);
        } else if (is_outdated(result, transcript)) {
            job.adopt(result.path);
        } else {
            warn_of_backup(backup_path(result.path), observer_);
        }
    }
}

void ChangedNames::warn_of_strangers_among_clips(const Transcript& transcript) const {
    if (!earlier_ || transcript.edited_out.empty()) return;
    const JobRecord& job = *job_;
    const fs::path own = job.output(manifest_extension).parent_path();
    std::set<fs::path> strangers;
    std::error_code error;
    for (fs::recursive_directory_iterator entry(earlier_->folder(), error); entry != fs::end(entry);
         entry.increment(error)) {
        const fs::path& path = entry->path();
        if (entry->is_directory(error)) {
            if (path == own) continue;
            if (path.string().starts_with((own / "").string())) strangers.insert(path);
            if (strangers.contains(path) || is_of_another_input(path, job))
                entry.disable_recursion_pending();
        } else if (path.parent_path() == own) {
            if (!job.wrote(path)) strangers.insert(path);
        } else if (is_named_like_clip_of(path, job)) {
            strangers.insert(path.parent_path());
        }
    }
    for (const fs::path& path : strangers)
        observer_.warning(
            path.string() +
            " may keep a name that you changed; leave it out when you share the folder");
}

}  // namespace earful
