#include "pipeline/jobs/saved_files.h"

#include "pipeline/jobs/folder_records.h"
#include "support/fingerprint.h"

namespace earful {
namespace fs = std::filesystem;

std::optional<fs::path> save_keeping_edits(const fs::path& path, std::string_view content,
                                           const Audience& audience, const IsUnedited& is_spare) {
    DraftFile draft(path, audience);
    draft.write(content);
    const auto records = draft.file().is_regular() ? records_for_all("saved") : std::nullopt;
    const auto receipt = [&](const std::string& contents) {
        return *records / (fingerprint_of(real_path(path).string() + ' ' + contents) + ".wrote");
    };
    const std::string fresh = fingerprint_of(content);
    if (records) {
        create_folder(*records);
        const File made(receipt(fresh), File::Mode::update);
    }
    std::string old = fresh;
    auto kept = commit_keeping_edits(draft, [&](const std::string& contents) {
        old = contents;
        return old == fingerprint_of("") || (records && is_there(receipt(old))) || is_spare(old);
    });
    if (std::error_code ignored; records && old != fresh) fs::remove(receipt(old), ignored);
    return kept;
}

}  // namespace earful
