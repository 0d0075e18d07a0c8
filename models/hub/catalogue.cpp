#include "models/hub/catalogue.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace earful {
namespace {

std::vector<CatalogueEntry> parse_catalogue() {
    const auto root = nlohmann::json::parse(
#include "catalogue.json.inc"
    );
    std::vector<CatalogueEntry> entries;
    for (const auto& model : root.at("models")) {
        const std::string role = model.at("role");
        entries.push_back({model.at("name"), role == "gate" ? Role::gate : Role::recogniser,
                           model.at("repository"), model.value("folder", ""), model.at("megabytes"),
                           model.at("languages"), model.at("licence"),
                           root.at("defaults").at(role) == model.at("name"),
                           root.at("defaults").at("live_gate") == model.at("name")});
    }
    return entries;
}

}  // namespace

const std::vector<CatalogueEntry>& catalogue() {
    static const std::vector<CatalogueEntry> entries = parse_catalogue();
    return entries;
}

const CatalogueEntry* find_in_catalogue(const std::string& name) {
    const auto found =
        std::find_if(catalogue().begin(), catalogue().end(),
                     [&](const CatalogueEntry& entry) { return entry.name == name; });
    return found == catalogue().end() ? nullptr : &*found;
}

const std::string& default_model(Role role) {
    return std::find_if(
               catalogue().begin(), catalogue().end(),
               [&](const CatalogueEntry& entry) { return entry.role == role && entry.is_default; })
        ->name;
}

const std::string& default_live_gate() {
    return std::find_if(catalogue().begin(), catalogue().end(),
                        [](const CatalogueEntry& entry) { return entry.is_live_default; })
        ->name;
}

}  // namespace earful
