#include "pipeline/text/earlier_results.h"

#include <set>

#include "pipeline/dataset/manifest.h"
#include "pipeline/jobs/folder_records.h"
#include "pipeline/live/recordings.h"
#include "pipeline/text/talk_copies.h"
#include "pipeline/transcript/formats/transcript_formats.h"
#include "support/text.h"

namespace earful {

std::string job_name_of(const std::filesystem::path& transcript) {
    const std::filesystem::path stem = transcript.stem();
    return (transcript.filename().string().ends_with(".timed.txt") ? stem.stem() : stem).string();
}

ResultOrigin origin_of(const std::filesystem::path& path) {
    ResultOrigin origin;
    std::string name = job_name_of(path);
    const auto ask = [&](const char* command, const std::filesystem::path& records) {
        if (!JobRecord::exists(name, records)) return;
        origin.is_known = true;
        if (JobRecord::is_result(path, name, command, records))
            origin = {true, command, name, records};
    };
    // A batch mirrors its inputs' folders, and keeps all their records at its top.
    for (std::filesystem::path folder = real_path(path).parent_path(); origin.command.empty();
         folder = folder.parent_path()) {
        for (const char* command : {"export", "redact"}) {
            if (has_records_apart(folder, command))
                ask(command, records_apart_from(folder, command));
        }
        ask("transcribe", folder / ".earful");
        ask("align", folder / ".earful/align");
        if (!folder.has_relative_path()) break;
        name = (folder.filename() / name).string();
    }
    return origin;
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
