#include "pipeline/jobs/saved_files.h"

#include <fmt/format.h>

#include "pipeline/jobs/folder_records.h"
#include "support/fingerprint.h"

namespace earful {
namespace fs = std::filesystem;

std::optional<fs::path> save_keeping_edits(const fs::path& path, std::string_view content,
                                           const Audience& audience,
                                           std::span<const std::string> owners,
                                           const IsUnedited& is_spare) {
    DraftFile draft(path, audience);
    draft.write(content);
    const auto records = draft.file().is_regular() ? records_for_all("saved") : std::nullopt;
    const std::string place = real_path(path).string();
    const auto receipt = [&](const std::string& owner, const std::string& contents) {
        return records.value_or("") /
               (fingerprint_of(fmt::format("{} {} {}", owner, place, contents)) + ".wrote");
    };
    std::optional<fs::path> old;
    auto kept = commit_keeping_edits(draft, [&](const std::string& contents) {
        for (const std::string& owner : owners) {
            if (records && is_there(receipt(owner, contents))) old = receipt(owner, contents);
        }
        return old || contents == fingerprint_of("") || is_spare(contents);
    });
    if (std::error_code ignored; old) fs::remove(*old, ignored);
    if (records) {
        create_folder(*records);
        const File made(receipt(owners.front(), fingerprint_of(content)), File::Mode::update);
    }
    return kept;
}

}  // namespace earful
