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

constexpr const char* records_root = "earful/records";

std::string records_name(const fs::path& real_folder, const std::string& command) {
    return fingerprint_of(command + (real_folder / "").string());
}

/// A file, and a name that its job may have had.
struct Witness {
    fs::path file;
    std::string job;
};

enum class Naming : std::uint8_t { by_path, by_file_name };

/// Large files are passed over: they are slow to read, and text always lies beside them.
std::vector<Witness> witnesses_in(const fs::path& results, Naming naming) {
    constexpr std::size_t most_seen = 2000;
    constexpr std::uintmax_t largest = 16U << 20U;
    std::vector<Witness> witnesses;
    std::error_code error;
    fs::recursive_directory_iterator entry(results, fs::directory_options::skip_permission_denied,
                                           error);
    for (std::size_t seen = 0; entry != fs::end(entry); ++seen, entry.increment(error)) {
        if (seen >= most_seen && naming == Naming::by_path) break;
        if (seen >= most_seen) entry.disable_recursion_pending();
        if (!entry->is_regular_file(error) || entry->file_size(error) > largest) continue;
        const fs::path& path = entry->path();
        const std::string name =
            (naming == Naming::by_path ? path.lexically_relative(results) : path.filename())
                .string();
        for (auto dot = name.find('.', 1); dot != std::string::npos; dot = name.find('.', dot + 1))
            witnesses.push_back({path, name.substr(0, dot)});
    }
    return witnesses;
}

/// An empty file among a folder's records, whose name outlasts a renaming of the folder.
std::string folder_mark(const fs::path& folder) {
    return fmt::format("{}.folder", serial_number_of(folder));
}

auto known_to(const fs::path& records, const std::string& command) {
    return [&command, records](const Witness& one) {
        return JobRecord::is_result(one.file, one.job, command, records);
    };
}

}  // namespace

std::optional<fs::path> records_for_all(std::string_view kind) {
    const auto state = user_state_folder();
    if (!state) return std::nullopt;
    std::error_code error;
    const fs::path root = *state / records_root;
    fs::create_directories(root, error);
    if (!error) fs::permissions(root, fs::perms::owner_all, error);
    if (error) return std::nullopt;
    return root / kind;
}

bool has_records_for_all(std::string_view kind) {
    const auto state = user_state_folder();
    return state && is_folder(*state / records_root / kind);
}

fs::path records_apart_from(const fs::path& folder, const std::string& command) {
    return records_for_all(records_name(real_path(folder), command))
        .value_or(folder / ".earful" / command);
}

bool has_records_apart(const fs::path& folder, const std::string& command) {
    return find_records_apart(real_path(folder), command).has_value();
}

std::optional<fs::path> find_records_apart(const fs::path& real_folder,
                                           const std::string& command) {
    const std::string name = records_name(real_folder, command);
    if (has_records_for_all(name)) return user_state_folder().value_or("") / records_root / name;
    const fs::path inside = real_folder / ".earful" / command;
    return is_folder(inside) ? std::optional(inside) : std::nullopt;
}

void follow_moved_results(const fs::path& folder, const std::string& command,
                          const fs::path& results) {
    const std::vector<Witness> witnesses = witnesses_in(results, Naming::by_path);
    const fs::path own = records_apart_from(folder, command);
    std::error_code error;
    // A new folder may have the serial number of a deleted one.
    if (!is_folder(folder) || fs::is_empty(folder, error) ||
        std::ranges::any_of(witnesses, known_to(own, command)))
        return;

    fs::path best;
    std::pair<std::ptrdiff_t, bool> best_fit{0, is_there(own / folder_mark(folder))};
    for (const auto& other : fs::directory_iterator(own.parent_path(), error)) {
        if (const std::pair fit{std::ranges::count_if(witnesses, known_to(other.path(), command)),
                                is_there(other.path() / folder_mark(folder))};
            fit > best_fit) {
            best = other.path();
            best_fit = fit;
        }
    }
    if (best.empty()) return;
    fs::copy(best, own, fs::copy_options::recursive | fs::copy_options::overwrite_existing, error);
    if (error)
        fail("cannot copy the records of {} to {}: {}", folder.string(), own.string(),
             error.message());
    fs::remove(best / folder_mark(folder), error);
}

void mark_records_of(const fs::path& folder, const std::string& command) {
    const fs::path own = records_apart_from(folder, command);
    if (is_folder(folder) && is_folder(own))
        const File made(own / folder_mark(folder), File::Mode::update);
}

void retire_records(const fs::path& folder, const std::string& command) {
    const fs::path own = records_apart_from(folder, command);
    fs::path retired = own;
    for (int number = 1; is_there(retired); ++number)
        retired = fmt::format("{}-{}", own.string(), number);
    std::error_code error;
    for (const fs::path& path : std::vector<fs::path>(fs::directory_iterator(own, error), {})) {
        if (path.extension() == ".lock") continue;
        create_folder(retired);
        fs::rename(path, retired / path.filename(), error);
        if (error)
            fail("cannot move {} to {}: {}", path.string(), retired.string(), error.message());
    }
}

Provenance provenance_of(const fs::path& folder, const std::string& command) {
    Provenance provenance;
    std::vector<Witness> unknown = witnesses_in(folder, Naming::by_file_name);
    const auto explains_any = [&](const fs::path& records) {
        std::set<fs::path> files;
        for (const Witness& one : unknown) {
            if (!known_to(records, command)(one)) continue;
            files.insert(one.file);
            provenance.jobs.insert(one.job);
        }
        return files;
    };
    const fs::path own = records_apart_from(folder, command);
    provenance.has_own = std::erase_if(unknown, [files = explains_any(own)](const Witness& one) {
                             return files.contains(one.file);
                         }) > 0;
    std::error_code error;
    for (const auto& other : fs::directory_iterator(own.parent_path(), error)) {
        if (!explains_any(other.path()).empty()) provenance.other_records.push_back(other.path());
    }
    return provenance;
}

}  // namespace earful
