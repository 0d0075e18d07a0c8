#pragma once

#include <nlohmann/json_fwd.hpp>

#include <array>
#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace earful {

/// A model's JSON file of settings. A key that is absent or null gives nothing; a value of the
/// wrong kind throws Error, naming the file and the key.
class Settings {
public:
    explicit Settings(std::filesystem::path path);

    const std::filesystem::path& path() const { return path_; }

    bool has(const std::string& key) const;
    /// The object under `key`, which is required.
    Settings section(const std::string& key) const;

    /// Required, and from 1 to `largest`.
    std::size_t size(const std::string& key, std::size_t largest) const;
    std::optional<std::size_t> index(const std::string& key) const;
    /// Above zero.
    std::optional<double> number(const std::string& key) const;
    std::optional<bool> flag(const std::string& key) const;
    std::optional<std::string> text(const std::string& key) const;
    std::optional<std::vector<std::size_t>> indices(const std::string& key) const;
    std::optional<std::vector<std::array<std::size_t, 2>>> index_pairs(
        const std::string& key) const;
    /// The distinct values of an object of strings, sorted.
    std::vector<std::string> distinct_values(const std::string& key) const;

private:
    std::filesystem::path path_;
    std::shared_ptr<const nlohmann::json> root_;
};

}  // namespace earful
