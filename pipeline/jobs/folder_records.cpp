#include "pipeline/jobs/folder_records.h"

#include <algorithm>
#include <vector>

#include "pipeline/jobs/job_record.h"
#include "support/error.h"
#include "support/fingerprint.h"
#include "support/platform/file.h"
#include "support/user_folders.h"

namespace earful {
namespace fs = std::filesystem;
namespace {

/// A file, and a name that its job may have had.
struct Witness {
    fs::path file;
    std::string job;
};

/// Large files are passed over: they are slow to read, and text always lies beside them.
std::vector<Witness> witnesses_in(const fs::path& results) {
    constexpr std::size_t most_seen = 2000;
    constexpr std::uintmax_t largest = 16U << 20U;
    std::vector<Witness> witnesses;
    std::error_code error;
    fs::recursive_directory_iterator entry(results, fs::directory_options::skip_permission_denied,
                                           error);
    for (std::size_t seen = 0; seen < most_seen && entry != fs::end(entry);
         ++seen, entry.increment(error)) {
        if (!entry->is_regular_file(error) || entry->file_size(error) > largest) continue;
        const std::string name = entry->path().lexically_relative(results).string();
        for (auto dot = name.find('.', 1); dot != std::string::npos; dot = name.find('.', dot + 1))
            witnesses.push_back({entry->path(), name.substr(0, dot)});
    }
    return witnesses;
}

}  // namespace

fs::path records_apart_from(const fs::path& folder, const std::string& command) {
    if (const auto state = user_state_folder()) {
        std::error_code error;
        const fs::path real = real_path(folder) / "";
        const fs::path root = *state / "earful/records";
        fs::create_directories(root, error);
        if (!error) fs::permissions(root, fs::perms::owner_all, error);
        if (!error) return root / fingerprint_of(command + real.string());
    }
    return folder / ".earful" / command;
}

void follow_moved_results(const fs::path& folder, const std::string& command,
                          const fs::path& results) {
    const std::vector<Witness> witnesses = witnesses_in(results);
    const auto known_to = [&](const fs::path& records) {
        return [&command, records](const Witness& one) {
            return JobRecord::is_result(one.file, one.job, command, records);
        };
    };
    const fs::path own = records_apart_from(folder, command);
    if (witnesses.empty() || std::ranges::any_of(witnesses, known_to(own))) return;

    fs::path best;
    std::ptrdiff_t most_known = 0;
    std::error_code error;
    for (const auto& other : fs::directory_iterator(own.parent_path(), error)) {
        if (const auto known = std::ranges::count_if(witnesses, known_to(other.path()));
            known > most_known) {
            best = other.path();
            most_known = known;
        }
    }
    if (best.empty()) return;
    fs::copy(best, own, fs::copy_options::recursive | fs::copy_options::overwrite_existing, error);
    if (error)
        fail("cannot copy the records of {} to {}: {}", folder.string(), own.string(),
             error.message());
}

}  // namespace earful
