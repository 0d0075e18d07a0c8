#include "pipeline/text/earlier_results.h"

#include "pipeline/dataset/manifest.h"
#include "pipeline/jobs/folder_records.h"
#include "pipeline/jobs/job_record.h"
#include "pipeline/text/talk_copies.h"
#include "pipeline/transcript/formats/transcript_formats.h"
#include "support/text.h"

namespace earful {

std::string job_name_of(const std::filesystem::path& transcript) {
    const std::filesystem::path stem = transcript.stem();
    return (transcript.filename().string().ends_with(".timed.txt") ? stem.stem() : stem).string();
}

ResultOrigin origin_of(const std::filesystem::path& path) {
    const std::filesystem::path folder = real_path(path).parent_path();
    const std::string name = job_name_of(path);
    ResultOrigin origin;
    const auto ask = [&](const char* command, const std::filesystem::path& records) {
        if (!JobRecord::exists(name, records)) return;
        origin.is_known = true;
        if (JobRecord::is_result(path, name, command, records)) origin.command = command;
    };
    for (const char* command : {"export", "redact"}) {
        if (has_records_apart(folder, command)) ask(command, records_apart_from(folder, command));
    }
    ask("transcribe", folder / ".earful");
    ask("align", folder / ".earful/align");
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

}  // namespace earful
