#include "pipeline/text/replaced_names.h"

#include <algorithm>
#include <functional>
#include <map>
#include <set>

#include "pipeline/dataset/manifest.h"
#include "pipeline/jobs/folder_records.h"
#include "pipeline/jobs/stored_record.h"
#include "pipeline/style/replacement_check.h"
#include "pipeline/text/stray_names.h"
#include "pipeline/text/talk_copies.h"
#include "pipeline/transcript/unspaced_names.h"
#include "pipeline/transcript/wording.h"
#include "support/error.h"
#include "support/fingerprint.h"
#include "support/text.h"

namespace earful {
namespace {

constexpr const char* replaced_records = "replaced";
constexpr const char* replaced_note = ".replaced.json";
constexpr const char* replacing_note = ".replaced";

using Forms = std::set<std::string>;

bool is_plain_transcription(const ResultOrigin& origin) {
    return origin.command == "transcribe" &&
           !is_there(JobRecord::note_of(origin.job, replacing_note, origin.records));
}

/// The spellings in `text` of the names that have those fingerprints, by their forms.
using FoundNames = std::map<std::string, std::string>;

FoundNames names_in(const std::string& text, const Forms& fingerprints) {
    FoundNames names;
    const auto look_at = [&](TextSpan span, const std::string& form) {
        if (fingerprints.contains(fingerprint_of(form))) names.emplace(form, span.in(text));
    };
    for (const auto& [span, form] : plain_words(text)) look_at(span, form);
    for_each_unspaced_name(text, [&](TextSpan span) { look_at(span, bare_form(span.in(text))); });
    return names;
}

bool has_any_of(const std::string& text, const Forms& fingerprints) {
    return !fingerprints.empty() && !names_in(text, fingerprints).empty();
}

/// The fingerprints are of all talks of that name, so this leaves out the results that cannot have
/// lost a name to a replacement. `job` may be null.
std::vector<FoundNames> names_in_results(EarlierResults& earlier, const Forms& fingerprints,
                                         const JobRecord* job = nullptr) {
    const bool has_never_replaced = job != nullptr && !is_there(job->note(replacing_note));
    // A data set also lacks the names of any clips that were deleted.
    const auto had_replacements = [&] {
        return is_there(JobRecord::note_of(earlier.name().string(), replacing_note,
                                           records_apart_from(earlier.folder(), "dataset")));
    };
    std::vector<FoundNames> results;
    for (const auto& result : earlier.all()) {
        if (is_as_transcribed(result.path) || (has_never_replaced && job->wrote(result.path)))
            continue;
        if (result.format != manifest_extension || had_replacements())
            results.push_back(names_in(result.said, fingerprints));
    }
    return results;
}

/// Among the user's own records. One who can have none needs a `job`, which may be null.
std::optional<std::filesystem::path> record_of(const std::filesystem::path& name,
                                               const JobRecord* job) {
    if (const auto records = records_for_all(replaced_records))
        return JobRecord::note_of(name.filename().string(), replaced_note, *records);
    return job != nullptr ? std::optional(job->note(replaced_note)) : std::nullopt;
}

/// Fingerprints.
Forms names_replaced_in_results_of(const std::filesystem::path& name, const JobRecord* job) {
    Forms replaced;
    // To look for the record creates its folder.
    if (!has_records_for_all(replaced_records) &&
        (job == nullptr || !is_file(job->note(replaced_note))))
        return replaced;
    if (const auto record = record_of(name, job))
        read_record(*record, "what was replaced before is not known; delete it",
                    [&](const nlohmann::json& stored) { stored.at("replaced").get_to(replaced); });
    return replaced;
}

void add_to_record(const std::filesystem::path& name, const JobRecord* job,
                   const std::vector<std::string>& names) {
    Forms replaced = names_replaced_in_results_of(name, job);
    const std::size_t known = replaced.size();
    for (const std::string& one : names) replaced.insert(fingerprint_of(bare_form(one)));
    if (replaced.size() == known) return;
    if (const auto record = record_of(name, job)) write_record(*record, {{"replaced", replaced}});
}

/// Where a replacement is given again, what is left of its words is not what it stands for.
Forms without_those_of(const std::vector<Replacement>& replacements, Forms replaced) {
    if (replaced.empty()) return replaced;
    for (const Replacement& one : replacements) {
        for (const auto& [form, spelling] : names_in(valid_utf8(one.from), replaced))
            replaced.erase(fingerprint_of(form));
    }
    return replaced;
}

/// Empty if there is none.
std::string returning_name(EarlierResults& earlier, std::string_view text, const Forms& replaced,
                           const JobRecord* job = nullptr) {
    if (replaced.empty()) return "";
    const std::vector<FoundNames> results = names_in_results(earlier, replaced, job);
    if (results.empty()) return "";
    for (const auto& name : names_in(valid_utf8(text), replaced)) {
        const auto lacks_it = [&](const FoundNames& result) {
            return !result.contains(name.first);
        };
        if (std::ranges::any_of(results, lacks_it)) return name.second;
    }
    return "";
}

/// `nearer`, and then the results called `stem` in the two folders above `folder`. Any further up
/// are likely to be of another recording of that name.
std::vector<EarlierResults> with_those_above(std::vector<EarlierResults> nearer,
                                             const std::filesystem::path& folder,
                                             const std::filesystem::path& stem) {
    const std::filesystem::path above = real_path(folder).parent_path();
    nearer.emplace_back(above, stem);
    nearer.emplace_back(above.parent_path(), stem);
    return nearer;
}

std::vector<EarlierResults> results_around(const JobRecord& job) {
    std::vector<EarlierResults> own = namesakes_of(job, job.folder());
    own.emplace(own.begin(), job.folder(), job.name());
    return with_those_above(std::move(own), job.folder(), job.wanted_name().filename());
}

/// Given earlier results, and the fingerprints of what was replaced in any of their name.
using LackAName = std::function<bool(EarlierResults&, const Forms&)>;

LackAName lack_a_name_of(std::string_view text) {
    return [text](EarlierResults& earlier, const Forms& replaced) {
        return !returning_name(earlier, text, replaced).empty();
    };
}

/// Of the first results that do. The new ones go into `folder`, and `job` may be null.
void warn_if(const LackAName& lack_a_name, std::vector<EarlierResults> around,
             const std::filesystem::path& folder, const JobRecord* job, Observer& observer) {
    for (EarlierResults& earlier : around) {
        const Forms replaced = names_replaced_in_results_of(earlier.name(), job);
        if (!replaced.empty() && lack_a_name(earlier, replaced))
            return observer.warning(
                fmt::format("{}.* had a name taken out, but the new results in {} have it; do not "
                            "share them together",
                            (real_path(earlier.folder()) / earlier.name()).string(),
                            real_path(folder).string()));
    }
}

void refuse_if_lacked(const JobRecord& job, EarlierResults& earlier, std::string_view text,
                      const Forms& replaced) {
    const std::string name = returning_name(earlier, text, replaced, &job);
    if (name.empty()) return;
    job.drop_kept();  // Its lines hold the name too.
    fail(
        "{} had \"{}\" taken out, and it would come back; give a replacement for it, "
        "move those results away, or choose another folder",
        (earlier.folder() / earlier.name()).string() + ".*", name);
}

}  // namespace

void refuse_replaced_names(const JobRecord& job, EarlierResults& own,
                           std::span<EarlierResults> namesakes, const Transcript& transcript,
                           const std::vector<Replacement>& replacements, Observer& observer) {
    const std::string text = text_and_speakers(transcript);
    const auto replaced_in = [&](const EarlierResults& results) {
        return without_those_of(replacements, names_replaced_in_results_of(results.name(), &job));
    };
    const auto refuse_for_same_talk = [&](std::span<EarlierResults> others, const Forms& replaced) {
        const TalkPrint talk(valid_utf8(transcript.text()));
        for (EarlierResults& other : others) {
            if (other.has_one_of(talk)) refuse_if_lacked(job, other, text, replaced);
        }
    };
    if (const Forms replaced = replaced_in(own); has_any_of(text, replaced)) {
        refuse_if_lacked(job, own, text, replaced);
        std::vector<EarlierResults> renamed = unrecorded_results_in(job.output("").parent_path());
        refuse_for_same_talk(renamed, replaced);
    }
    for (EarlierResults& namesake : namesakes) {
        if (const Forms replaced = replaced_in(namesake); has_any_of(text, replaced))
            refuse_for_same_talk({&namesake, 1}, replaced);
    }
    const auto lack_a_name = [&](EarlierResults& above, const Forms& replaced) {
        return !returning_name(above, text, without_those_of(replacements, replaced)).empty();
    };
    warn_if(lack_a_name, with_those_above({}, own.folder(), job.name().filename()), own.folder(),
            &job, observer);
}

void warn_of_replaced_names_in_sound(const JobRecord& job, Observer& observer) {
    const auto lack_a_name = [](EarlierResults& earlier, const Forms& replaced) {
        return std::ranges::any_of(names_in_results(earlier, replaced), [&](const FoundNames& one) {
            return one.size() < replaced.size();
        });
    };
    warn_if(lack_a_name, results_around(job), job.folder(), &job, observer);
}

void warn_of_replaced_names_in(std::string_view text, const JobRecord& job, Observer& observer) {
    warn_if(lack_a_name_of(text), results_around(job), job.folder(), &job, observer);
}

void warn_of_replaced_names_in(std::string_view text, const std::filesystem::path& folder,
                               const std::string& stem, Observer& observer) {
    warn_if(lack_a_name_of(text), with_those_above({{folder, stem}}, folder, stem), folder, nullptr,
            observer);
}

std::string name_replaced_in(EarlierResults& earlier, std::string_view text) {
    return returning_name(earlier, text, names_replaced_in_results_of(earlier.name(), nullptr));
}

void note_replaced_names(const JobRecord& job, const Transcript& transcript,
                         const std::vector<Replacement>& replacements) {
    if (replacements.empty()) return;
    // It stays, since results in other formats may outlast a later run.
    const File empty(job.note(replacing_note), File::Mode::update);
    add_to_record(job.name(), &job, names_replaced_in(transcript, replacements));
}

void note_replaced_names(const std::string& stem, const std::vector<std::string>& names) {
    add_to_record(stem, nullptr, names);
}

bool is_as_transcribed(const std::filesystem::path& transcript) {
    return is_plain_transcription(origin_of(transcript));
}

bool is_transcript_of(const std::filesystem::path& transcript,
                      std::span<const std::filesystem::path> recordings) {
    const ResultOrigin origin = origin_of(transcript);
    const auto is_its_input = [&](const std::filesystem::path& recording) {
        return JobRecord::is_input(recording, origin.job, origin.records);
    };
    return is_plain_transcription(origin) && std::ranges::all_of(recordings, is_its_input);
}

}  // namespace earful
