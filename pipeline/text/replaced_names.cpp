#include "pipeline/text/replaced_names.h"

#include <algorithm>
#include <set>

#include "pipeline/dataset/manifest.h"
#include "pipeline/jobs/folder_records.h"
#include "pipeline/jobs/stored_record.h"
#include "pipeline/text/stray_names.h"
#include "pipeline/text/talk_copies.h"
#include "pipeline/transcript/formats/transcript_formats.h"
#include "pipeline/transcript/wording.h"
#include "support/error.h"
#include "support/fingerprint.h"
#include "support/text.h"

namespace earful {
namespace {

constexpr const char* replaced_records = "replaced";

constexpr const char* replacing_note = ".replaced";

using Forms = std::set<std::string>;

Forms distinct_forms(std::string_view text) {
    Forms forms;
    for (PlainWord& word : plain_words(valid_utf8(text))) forms.insert(std::move(word.form));
    return forms;
}

/// The words of each file, whichever command wrote it.
std::vector<Forms> words_in_results(const JobRecord& job) {
    std::vector<Forms> results;
    for (const TranscriptFormat& format : transcript_formats()) {
        if (const auto content = content_of(job.output(format.name)))
            results.push_back(distinct_forms(said_with_speakers_in(*content)));
    }
    // A data set also lacks the names of any clips that were deleted.
    if (const auto manifest = content_of(job.output(manifest_extension));
        manifest && is_there(job.note(replacing_note)))
        results.push_back(distinct_forms(*manifest));
    return results;
}

void refuse_return(const Forms& replaced, const JobRecord& job, const Transcript& transcript,
                   const std::vector<Replacement>& replacements) {
    // Where one is given again, what is left of its words is not what it stands for.
    Forms passed;
    for (const Replacement& one : replacements) passed.merge(distinct_forms(one.from));
    const std::vector<Forms> results = words_in_results(job);
    const std::string text = text_and_speakers(transcript);
    for (const PlainWord& word : plain_words(text)) {
        const auto lacks_it = [&](const Forms& result) { return !result.contains(word.form); };
        if (passed.insert(word.form).second && replaced.contains(fingerprint_of(word.form)) &&
            std::ranges::any_of(results, lacks_it)) {
            job.drop_kept();  // Its lines hold the name too.
            fail(
                "{} had \"{}\" replaced, and it would come back; give that replacement again, "
                "delete those results, or choose another folder",
                job.output("*").string(), word.span.in(text));
        }
    }
}

}  // namespace

void keep_replaced_names_out(const JobRecord& job, const Transcript& transcript,
                             const std::vector<Replacement>& replacements, bool forget) {
    const std::filesystem::path own = job.note(".replaced.json");
    if (replacements.empty() && !has_records_for_all(replaced_records) && !is_file(own)) return;
    const auto records = records_for_all(replaced_records);
    const std::filesystem::path path =
        records ? JobRecord::note_of(job.name().filename().string(), ".replaced.json", *records)
                : own;
    Forms replaced;
    read_record(path, "what was replaced before is not known; delete it",
                [&](const nlohmann::json& stored) { stored.at("replaced").get_to(replaced); });
    if (!forget && !replaced.empty()) refuse_return(replaced, job, transcript, replacements);
    if (!replacements.empty()) note_replacing(job);
    const std::size_t known = replaced.size();
    for (const std::string& name : names_replaced_in(transcript, replacements))
        replaced.insert(fingerprint_of(bare_form(name)));
    if (replaced.size() > known) write_record(path, {{"replaced", replaced}});
}

void note_replacing(const JobRecord& job) {
    // It stays, since results in other formats may outlast a later run.
    const File empty(job.note(replacing_note), File::Mode::update);
}

bool is_as_transcribed(const std::filesystem::path& transcript) {
    std::filesystem::path stem = transcript.stem();
    if (transcript.filename().string().ends_with(".timed.txt")) stem = stem.stem();
    const std::string name = stem.string();
    const std::filesystem::path records = transcript.parent_path() / ".earful";
    return JobRecord::is_result(transcript, name, "transcribe", records) &&
           !is_there(JobRecord::note_of(name, replacing_note, records));
}

bool is_transcript_of(const std::filesystem::path& transcript,
                      std::span<const std::filesystem::path> recordings) {
    const auto is_its_input = [&](const std::filesystem::path& recording) {
        return JobRecord::is_input(recording, transcript.stem().string(),
                                   transcript.parent_path() / ".earful");
    };
    return is_as_transcribed(transcript) && std::ranges::all_of(recordings, is_its_input);
}

}  // namespace earful
