#include "pipeline/text/file_links.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "pipeline/jobs/folder_records.h"
#include "pipeline/jobs/stored_record.h"
#include "pipeline/text/earlier_results.h"
#include "support/fingerprint.h"

namespace earful {
namespace fs = std::filesystem;
namespace {

constexpr const char* link_records = "links";

using PathBytes = std::vector<unsigned char>;  // A path need not be UTF-8.

/// No file has the path of `results` itself, so only their folder is resolved.
fs::path real_place_of(const fs::path& results) {
    return real_path(results.parent_path() / ".") / results.filename();
}

fs::path aligned_record_of(const fs::path& results, const fs::path& records) {
    return JobRecord::note_of(real_place_of(results).string(), ".aligned.json", records);
}

fs::path results_record_of(const fs::path& recording, const fs::path& records) {
    return JobRecord::note_of(fingerprint_of_file(recording), ".results.json", records);
}

}  // namespace

void note_aligned_text(const fs::path& results, const fs::path& text, const std::string& contents) {
    const std::string path = real_path(text).string();
    if (const auto records = records_for_all(link_records))
        write_record(aligned_record_of(results, *records),
                     {{"text", PathBytes(path.begin(), path.end())}, {"contents", contents}});
}

void warn_of_changed_text(const fs::path& result, Observer& observer) {
    const auto records =
        has_records_for_all(link_records) ? records_for_all(link_records) : std::nullopt;
    if (!records) return;
    const auto compare = [&](const nlohmann::json& stored) {
        const auto bytes = stored.at("text").get<PathBytes>();
        const fs::path text = std::string(bytes.begin(), bytes.end());
        if (!is_file(text) || text == real_path(result) ||
            stored.at("contents") == fingerprint_of_contents(text))
            return;
        if (const ResultOrigin origin = origin_of(result);
            origin.is_known && (origin.command.empty() || origin.command == "align"))
            observer.warning(fmt::format(
                "{} has changed since {} was aligned from it; align it again to use those changes",
                text.string(), result.string()));
    };
    read_record(aligned_record_of(result.parent_path() / job_name_of(result), *records),
                "the text that was aligned is not known; delete it", compare);
}

void note_results_of(const fs::path& recording, const fs::path& results) {
    constexpr std::size_t most_kept = 8;
    const auto records = is_file(recording) ? records_for_all(link_records) : std::nullopt;
    if (!records) return;
    std::vector<fs::path> known = noted_results_of(recording);
    const fs::path fresh = real_place_of(results);
    if (std::ranges::count(known, fresh) > 0) return;
    known.insert(known.begin(), fresh);
    std::vector<PathBytes> stored;
    for (const fs::path& one : std::span(known).first(std::min(known.size(), most_kept))) {
        const std::string path = one.string();
        stored.emplace_back(path.begin(), path.end());
    }
    write_record(results_record_of(recording, *records), {{"results", stored}});
}

std::vector<fs::path> noted_results_of(const fs::path& recording) {
    std::vector<fs::path> results;
    const auto records =
        has_records_for_all(link_records) ? records_for_all(link_records) : std::nullopt;
    if (!records || !is_file(recording)) return results;
    read_record(results_record_of(recording, *records),
                "a recording's transcripts are not known; delete it",
                [&](const nlohmann::json& stored) {
                    for (const auto& bytes : stored.at("results").get<std::vector<PathBytes>>())
                        results.emplace_back(std::string(bytes.begin(), bytes.end()));
                });
    return results;
}

}  // namespace earful
