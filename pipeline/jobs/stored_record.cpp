#include "pipeline/jobs/stored_record.h"

#include "support/error.h"
#include "support/platform/file.h"

namespace earful {
namespace {

constexpr int stored_record_version = 1;
constexpr std::uint64_t largest_stored_record = 256U << 20U;

std::unique_ptr<DraftFile> draft_of_record(const std::filesystem::path& path,
                                           const nlohmann::ordered_json& fields) {
    nlohmann::ordered_json whole{{"version", stored_record_version}};
    whole.update(fields);
    create_folder(path.parent_path());
    auto draft = std::make_unique<DraftFile>(path, Audience::owner_only());
    draft->write(whole.dump() + '\n');
    return draft;
}

}  // namespace

void read_record(const std::filesystem::path& path, std::string_view loss,
                 const std::function<void(const nlohmann::json&)>& reader) try {
    if (!is_file(path)) return;
    const auto stored = nlohmann::json::parse(read_file(path, largest_stored_record));
    if (stored.at("version") != stored_record_version)
        fail("{} is from a later release; use that one, or another folder", path.string());
    reader(stored);
} catch (const nlohmann::json::exception&) {
    fail("{} is damaged, so {}", path.string(), loss);
}

void write_record(const std::filesystem::path& path, const nlohmann::ordered_json& fields) {
    draft_of_record(path, fields)->commit();
}

void write_passing_record(const std::filesystem::path& path, const nlohmann::ordered_json& fields) {
    draft_of_record(path, fields)->commit_unsynced();
}

}  // namespace earful
