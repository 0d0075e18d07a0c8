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

std::filesystem::path record_of(const JobRecord& job, const std::filesystem::path& name) {
    const auto records = records_for_all(replaced_records);
    return records ? JobRecord::note_of(name.filename().string(), replaced_note, *records)
                   : job.note(replaced_note);
}

/// Fingerprints.
Forms names_replaced_before(const std::filesystem::path& record) {
    Forms replaced;
    read_record(record, "what was replaced before is not known; delete it",
                [&](const nlohmann::json& stored) { stored.at("replaced").get_to(replaced); });
    return replaced;
}

Forms names_replaced_in_results_of(const JobRecord& job, const std::filesystem::path& name) {
    if (!has_records_for_all(replaced_records) && !is_file(job.note(replaced_note))) return {};
    return names_replaced_before(record_of(job, name));
}

/// Without a job, only the user's own records can tell.
Forms names_replaced_in_results_of(const std::filesystem::path& name) {
    const auto records =
        has_records_for_all(replaced_records) ? records_for_all(replaced_records) : std::nullopt;
    if (!records) return {};
    return names_replaced_before(
        JobRecord::note_of(name.filename().string(), replaced_note, *records));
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

/// Warns of the nearest results called `stem`, from `first_level` folders above `folder`, that lack
/// a name.
void warn_of_results_around(const std::filesystem::path& folder, const std::filesystem::path& stem,
                            int first_level,
                            const std::function<bool(EarlierResults&)>& lack_a_name,
                            Observer& observer) {
    constexpr int last_level = 2;
    std::filesystem::path around = real_path(folder);
    for (int level = 0; level <= last_level; ++level, around = around.parent_path()) {
        EarlierResults earlier(around, stem);
        if (level >= first_level && lack_a_name(earlier))
            return observer.warning(
                fmt::format("{}.* had a name taken out, but the new results in {} have it; do not "
                            "share them together",
                            (around / stem).string(), real_path(folder).string()));
    }
}

}  // namespace

void refuse_replaced_names(const JobRecord& job, EarlierResults& earlier,
                           const Transcript& transcript,
                           const std::vector<Replacement>& replacements) {
    const Forms replaced =
        without_those_of(replacements, names_replaced_in_results_of(job, earlier.name()));
    if (replaced.empty()) return;
    const std::string name = returning_name(earlier, text_and_speakers(transcript), replaced, &job);
    if (name.empty()) return;
    job.drop_kept();  // Its lines hold the name too.
    fail(
        "{} had \"{}\" taken out, and it would come back; give a replacement for it, "
        "move those results away, or choose another folder",
        (earlier.folder() / earlier.name()).string() + ".*", name);
}

void warn_of_replaced_names_above(const JobRecord& job, const std::filesystem::path& folder,
                                  const Transcript& transcript,
                                  const std::vector<Replacement>& replacements,
                                  Observer& observer) {
    const Forms replaced =
        without_those_of(replacements, names_replaced_in_results_of(job, job.name()));
    if (replaced.empty()) return;
    const auto lack_a_name = [&](EarlierResults& above) {
        return !returning_name(above, text_and_speakers(transcript), replaced).empty();
    };
    warn_of_results_around(folder, job.name().filename(), 1, lack_a_name, observer);
}

void warn_of_replaced_names_in_sound(const JobRecord& job, Observer& observer) {
    const Forms replaced = names_replaced_in_results_of(job, job.name());
    if (replaced.empty()) return;
    const auto lacks_one = [&](const FoundNames& result) {
        return result.size() < replaced.size();
    };
    const auto lack_a_name = [&](EarlierResults& around) {
        return std::ranges::any_of(names_in_results(around, replaced), lacks_one);
    };
    warn_of_results_around(job.folder(), job.name().filename(), 0, lack_a_name, observer);
}

void warn_of_replaced_names_in(std::string_view text, const std::filesystem::path& folder,
                               const std::string& stem, Observer& observer) {
    const Forms replaced = names_replaced_in_results_of(stem);
    const auto lack_a_name = [&](EarlierResults& around) {
        return !returning_name(around, text, replaced).empty();
    };
    if (!replaced.empty()) warn_of_results_around(folder, stem, 0, lack_a_name, observer);
}

std::string name_replaced_in(EarlierResults& earlier, std::string_view text) {
    return returning_name(earlier, text, names_replaced_in_results_of(earlier.name()));
}

void note_replaced_names(const JobRecord& job, const Transcript& transcript,
                         const std::vector<Replacement>& replacements) {
    if (replacements.empty()) return;
    // It stays, since results in other formats may outlast a later run.
    const File empty(job.note(replacing_note), File::Mode::update);
    const std::filesystem::path record = record_of(job, job.name());
    Forms replaced = names_replaced_before(record);
    const std::size_t known = replaced.size();
    for (const std::string& name : names_replaced_in(transcript, replacements))
        replaced.insert(fingerprint_of(bare_form(name)));
    if (replaced.size() > known) write_record(record, {{"replaced", replaced}});
}

bool is_as_transcribed(const std::filesystem::path& transcript) {
    const std::string name = job_name_of(transcript);
    const std::filesystem::path records = transcript.parent_path() / ".earful";
    return JobRecord::is_result(transcript, name, "transcribe", records) &&
           !is_there(JobRecord::note_of(name, replacing_note, records));
}

bool is_transcript_of(const std::filesystem::path& transcript,
                      std::span<const std::filesystem::path> recordings) {
    const auto is_its_input = [&](const std::filesystem::path& recording) {
        return JobRecord::is_input(recording, job_name_of(transcript),
                                   transcript.parent_path() / ".earful");
    };
    return is_as_transcribed(transcript) && std::ranges::all_of(recordings, is_its_input);
}

}  // namespace earful
