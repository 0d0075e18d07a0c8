#pragma once

#include <nlohmann/json.hpp>

#include <filesystem>
#include <functional>
#include <string_view>

// The small JSON files that lie with the records. Each has `version` 1, and only its owner reads
// it.
namespace earful {

/// Does nothing if there is no such file. Throws Error if it is from a later release, or if it or
/// anything that `reader` asks of it is malformed; `loss` then says what is lost and what to do.
void read_record(const std::filesystem::path& path, std::string_view loss,
                 const std::function<void(const nlohmann::json&)>& reader);

/// Adds the version to an object's `fields`, and creates the folder. Throws Error.
void write_record(const std::filesystem::path& path, const nlohmann::ordered_json& fields);
/// The same, without waiting for the disk, for one that may be lost in a crash.
void write_passing_record(const std::filesystem::path& path, const nlohmann::ordered_json& fields);

}  // namespace earful
