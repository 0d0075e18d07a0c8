#include "pipeline/text/earlier_results.h"

#include <algorithm>
#include <set>

#include "pipeline/dataset/manifest.h"
#include "pipeline/jobs/folder_records.h"
#include "pipeline/live/recordings.h"
#include "pipeline/transcript/formats/transcript_formats.h"
#include "support/text.h"

namespace earful {

std::string job_name_of(const std::filesystem::path& transcript) {
    const std::filesystem::path stem = transcript.stem();
    return (transcript.filename().string().ends_with(".timed.txt") ? stem.stem() : stem).string();
}

ResultOrigin origin_of(const std::filesystem::path& path) {
    return ResultOrigins(real_path(path).parent_path()).of(path);
}

ResultOrigins::ResultOrigins(const std::filesystem::path& folder) {
    // A batch mirrors its inputs' folders, and keeps all their records at its top.
    std::filesystem::path subfolder;
    for (std::filesystem::path top = real_path(folder);; top = top.parent_path()) {
        if (is_folder(top / ".earful")) {
            records_.push_back({"align", top / ".earful/align", subfolder});
            records_.push_back({"transcribe", top / ".earful", subfolder});
        }
        for (const char* command : {"redact", "export"}) {
            if (const auto apart = find_records_apart(top, command))
                records_.push_back({command, *apart, subfolder});
        }
        if (!top.has_relative_path()) return;
        subfolder = top.filename() / subfolder;
    }
}

ResultOrigin ResultOrigins::of(const std::filesystem::path& path) const {
    ResultOrigin origin;
    for (const auto& [command, records, subfolder] : records_) {
        const std::string job = (subfolder / job_name_of(path)).string();
        if (!JobRecord::exists(job, records)) continue;
        if (JobRecord::is_result(path, job, command, records)) return {true, command, job, records};
        origin.is_known = true;
    }
    return origin;
}

bool ResultOrigins::know(const std::filesystem::path& path) const {
    return std::ranges::any_of(records_, [&](const Records& one) {
        return JobRecord::exists((one.subfolder / job_name_of(path)).string(), one.path);
    });
}

const std::vector<EarlierResults::Result>& EarlierResults::all() {
    if (results_) return *results_;
    std::vector<Result> found;
    const auto look_in = [&](const std::filesystem::path& folder, std::string_view format) {
        const std::filesystem::path path = folder / fmt::format("{}.{}", name_.string(), format);
        if (const auto content = is_file(path) ? content_of(path) : std::nullopt)
            found.push_back({path, format, valid_utf8(said_with_speakers_in(*content))});
    };
    for (const TranscriptFormat& format : transcript_formats()) look_in(folder_, format.name);
    look_in(folder_ / dataset_split, manifest_extension);
    return results_.emplace(std::move(found));
}

bool EarlierResults::has_one_of(const TalkPrint& talk) {
    return std::ranges::any_of(all(),
                               [&](const Result& one) { return talk.is_in(TalkPrint(one.said)); });
}

std::vector<EarlierResults> unrecorded_results_in(const std::filesystem::path& folder) {
    constexpr std::size_t most_listed = 500;
    const ResultOrigins origins(folder);
    std::set<std::string> names;
    std::error_code error;
    for (std::size_t seen = 0;
         const auto& entry : std::filesystem::directory_iterator(folder, error)) {
        if (++seen > most_listed) break;
        if (!origins.know(entry.path())) names.insert(job_name_of(entry.path()));
    }
    std::vector<EarlierResults> results;
    results.reserve(names.size());
    for (const std::string& name : names) results.emplace_back(folder, name);
    return results;
}

std::vector<EarlierResults> namesakes_of(const JobRecord& job,
                                         const std::filesystem::path& folder) {
    std::set<std::filesystem::path> names{job.wanted_name()};
    for (const std::filesystem::path& name : possible_names_of(job.input_path())) {
        if (is_folder(folder / name.parent_path()) || is_folder(job.folder() / name.parent_path()))
            names.insert(name);
    }
    for (const std::filesystem::path& name : std::set(names))
        std::ranges::move(other_names_of_session(name), std::inserter(names, names.end()));
    names.erase(job.name());
    std::vector<EarlierResults> namesakes;
    namesakes.reserve(names.size());
    for (const std::filesystem::path& name : names) namesakes.emplace_back(folder, name);
    return namesakes;
}

}  // namespace earful
