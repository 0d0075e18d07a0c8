#include "pipeline/jobs/keeping_edits.h"

#include <fmt/format.h>

#include <cstdio>

#include "support/fingerprint.h"

namespace earful {
namespace fs = std::filesystem;

std::optional<fs::path> commit_keeping_edits(DraftFile& draft, const IsUnedited& is_unedited) {
    std::optional<fs::path> kept;
    if (draft.file().is_regular() && is_file(draft.path())) {
        const std::string old = fingerprint_of_contents(draft.path());
        if (!is_unedited(old) && old != fingerprint_of_contents(draft.file().path()))
            kept = set_aside(draft.path());
    }
    draft.commit();
    return kept;
}

fs::path set_aside(const fs::path& path) {
    std::error_code error;
    fs::path kept = backup_path(path);
    move_file(fs::canonical(path, error), kept);
    return kept;
}

std::string set_aside_warning(const fs::path& path, const fs::path& kept) {
    return fmt::format("{} was edited, or came from another command or input; that is now {}",
                       path.string(), kept.string());
}

}  // namespace earful
