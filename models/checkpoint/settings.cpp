#include "models/checkpoint/settings.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <set>

#include "models/checkpoint/json_file.h"
#include "support/platform/file.h"

namespace earful {
namespace {

using nlohmann::json;

constexpr std::uint64_t largest_settings_file = 16U << 20U;

[[noreturn]] void fail_value(const Settings& settings, const std::string& key,
                             std::string_view wanted) {
    fail_damaged(settings.path(), fmt::format("needs \"{}\" to be {}", key, wanted));
}

template <class T, class Valid>
std::optional<T> lookup(const Settings& settings, const json& root, const std::string& key,
                        std::string_view wanted, Valid valid) {
    const auto found = root.find(key);
    if (found == root.end() || found->is_null()) return std::nullopt;
    if (!valid(*found)) fail_value(settings, key, wanted);
    return found->get<T>();
}

bool is_index(const json& value) {
    return value.is_number_unsigned();
}

bool is_indices(const json& value) {
    return value.is_array() && std::ranges::all_of(value, is_index);
}

bool is_text(const json& value) {
    return value.is_string();
}

}  // namespace

Settings::Settings(std::filesystem::path path)
    : path_(std::move(path)),
      root_(std::make_shared<json>(json::parse(
          shallow_json(read_file(path_, largest_settings_file), path_), nullptr, false))) {
    if (!root_->is_object()) fail_damaged(path_, "is not a valid JSON object in UTF-8");
}

bool Settings::has(const std::string& key) const {
    return root_->contains(key) && !root_->at(key).is_null();
}

Settings Settings::section(const std::string& key) const {
    if (!has(key) || !root_->at(key).is_object()) fail_value(*this, key, "an object");
    Settings inner = *this;
    inner.root_ = {root_, &root_->at(key)};
    return inner;
}

std::optional<double> Settings::number(const std::string& key) const {
    return lookup<double>(*this, *root_, key, "a number above 0", [](const json& value) {
        return value.is_number() && value.get<double>() > 0;
    });
}

std::size_t Settings::size(const std::string& key, std::size_t largest) const {
    const std::size_t value = index(key).value_or(0);
    if (value == 0 || value > largest) fail_value(*this, key, fmt::format("1 to {}", largest));
    return value;
}

std::optional<std::size_t> Settings::index(const std::string& key) const {
    return lookup<std::size_t>(*this, *root_, key, "a whole number", is_index);
}

std::optional<bool> Settings::flag(const std::string& key) const {
    return lookup<bool>(*this, *root_, key, "true or false",
                        [](const json& value) { return value.is_boolean(); });
}

std::optional<std::string> Settings::text(const std::string& key) const {
    return lookup<std::string>(*this, *root_, key, "a string", is_text);
}

std::optional<std::vector<std::size_t>> Settings::indices(const std::string& key) const {
    return lookup<std::vector<std::size_t>>(*this, *root_, key, "a list of whole numbers",
                                            is_indices);
}

std::optional<std::vector<std::array<std::size_t, 2>>> Settings::index_pairs(
    const std::string& key) const {
    const auto is_pair = [](const json& value) { return is_indices(value) && value.size() == 2; };
    return lookup<std::vector<std::array<std::size_t, 2>>>(
        *this, *root_, key, "a list of pairs of whole numbers",
        [&](const json& value) { return value.is_array() && std::ranges::all_of(value, is_pair); });
}

std::vector<std::string> Settings::distinct_values(const std::string& key) const {
    const auto found = root_->find(key);
    if (found == root_->end() || !found->is_object() || found->empty() ||
        !std::all_of(found->begin(), found->end(), is_text)) {
        fail_value(*this, key, "an object of strings");
    }
    std::set<std::string> values;
    for (const json& value : *found) values.insert(value.get<std::string>());
    return {values.begin(), values.end()};
}

}  // namespace earful
