#include "pipeline/text/replaced_names.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <set>

#include "pipeline/jobs/folder_records.h"
#include "pipeline/text/stray_names.h"
#include "pipeline/transcript/formats/transcript_formats.h"
#include "pipeline/transcript/wording.h"
#include "support/error.h"
#include "support/fingerprint.h"
#include "support/text.h"

namespace earful {
namespace {

constexpr int replaced_version = 1;
constexpr std::uint64_t largest_replaced_file = 64U << 20U;
constexpr const char* replacing = "replace";

std::set<std::string> load_replaced(const std::filesystem::path& path) try {
    const auto stored = nlohmann::json::parse(read_file(path, largest_replaced_file));
    if (stored.at("version") != replaced_version)
        fail("{} is from a later release; use that one, or another folder", path.string());
    return stored.at("replaced").get<std::set<std::string>>();
} catch (const nlohmann::json::exception&) {
    fail("{} is damaged, so what was replaced before is not known; delete it", path.string());
}

bool has_any_result(const JobRecord& job) {
    return is_there(job.output("clips")) ||
           std::ranges::any_of(transcript_formats(), [&](const TranscriptFormat& format) {
               return is_there(job.output(format.name));
           });
}

}  // namespace

void keep_replaced_names_out(const JobRecord& job, const Transcript& transcript,
                             const std::vector<Replacement>& replacements, bool forget) {
    const std::filesystem::path results = job.output("*");
    if (replacements.empty() && !has_records_apart(results.parent_path(), replacing)) return;
    const std::filesystem::path path =
        JobRecord::note_of(results.filename().string(), ".replaced.json",
                           records_apart_from(results.parent_path(), replacing));
    std::set<std::string> replaced;
    if (!forget && is_file(path) && has_any_result(job)) replaced = load_replaced(path);
    // Where one is given again, what is left of its words is not what it stands for.
    std::set<std::string> given;
    for (const Replacement& one : replacements) {
        for (PlainWord& word : plain_words(valid_utf8(one.from)))
            given.insert(std::move(word.form));
    }
    const std::string text = text_and_speakers(transcript);
    for (const auto& [span, form] : plain_words(replaced.empty() ? "" : std::string_view(text))) {
        if (!given.contains(form) && replaced.contains(fingerprint_of(form)))
            fail(
                "{} had \"{}\" replaced, and it would come back; give that replacement again, "
                "delete those results, or choose another folder",
                results.string(), span.in(text));
    }
    for (const std::string& name : names_replaced_in(transcript, replacements))
        replaced.insert(fingerprint_of(bare_form(name)));
    if (replaced.empty() && !is_file(path)) return;
    create_folder(path.parent_path());
    write_file_atomically(
        path, nlohmann::json{{"version", replaced_version}, {"replaced", replaced}}.dump() + '\n',
        Audience::owner_only());
}

}  // namespace earful
