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
                           model.at("languages"), model.at("licence")});
        for (const auto& [use, name] : root.at("defaults").items()) {
            if (name == model.at("name")) entries.back().default_for = use;
        }
    }
    return entries;
}

const std::string& default_for(std::string_view use) {
    return std::ranges::find(catalogue(), use, &CatalogueEntry::default_for)->name;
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
    return default_for(role == Role::gate ? "gate" : "recogniser");
}

const std::string& default_live_gate() {
    return default_for("live_gate");
}

const std::string& default_event_gate() {
    return default_for("event_gate");
}

}  // namespace earful
