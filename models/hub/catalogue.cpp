#include "models/hub/catalogue.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <map>

#include "support/text.h"

namespace earful {
namespace {

using nlohmann::json;

struct Catalogue {
    std::vector<CatalogueEntry> entries;
    std::map<std::string, std::vector<std::string>> defaults;
};

Role role_named(const std::string& name) {
    if (name == "aligner") return Role::aligner;
    if (name == "reader") return Role::reader;
    if (name == "entities") return Role::entity_finder;
    if (name == "speakers") return Role::speakers;
    return name == "gate" ? Role::gate : Role::recogniser;
}

Capabilities capabilities_of(const json& model, const json& language_sets) {
    const auto abilities = split(model.value("abilities", ""), ' ');
    const auto has = [&](const char* ability) {
        return std::ranges::count(abilities, ability) > 0;
    };
    Capabilities can;
    for (const std::string& set : split(model.value("languages", ""), ' '))
        std::ranges::copy(split(language_sets.value(set, set), ' '),
                          std::back_inserter(can.languages));
    std::ranges::sort(can.languages);
    can.takes_language = !has("any-language");
    can.detects_language = has("detect");
    can.translates = has("translate");
    can.times_words = has("words");
    can.takes_hints = has("hints");
    can.searches_beams = has("beam");
    return can;
}

std::optional<PinnedFile> pin_of(const json& model) {
    if (!model.contains("modelscope")) return std::nullopt;
    const json& pin = model.at("modelscope");
    return PinnedFile{pin.at("revision"), pin.at("sha256"), pin.at("bytes")};
}

const Catalogue& contents() {
    static const Catalogue parsed = [] {
        const auto root = json::parse(
#include "catalogue.json.inc"
        );
        Catalogue all{{}, root.at("defaults")};
        for (const auto& model : root.at("models")) {
            all.entries.push_back({model.at("name"), role_named(model.value("role", "")),
                                   model.at("repository"), model.value("folder", ""),
                                   model.at("megabytes"), model.at("memory"), model.at("licence"),
                                   model.at("has_run"),
                                   capabilities_of(model, root.at("language_sets")),
                                   model.value("file", ""), pin_of(model)});
        }
        return all;
    }();
    return parsed;
}

}  // namespace

bool CatalogueEntry::is_default() const {
    return name == default_recognisers(Use::files).front() || name == default_for(Duty::gate) ||
           name == default_for(Duty::reader) || name == default_for(Duty::entities) ||
           role == Role::speakers;
}

const std::vector<CatalogueEntry>& catalogue() {
    return contents().entries;
}

const CatalogueEntry* find_in_catalogue(const std::string& name) {
    const auto found = std::ranges::find(catalogue(), name, &CatalogueEntry::name);
    return found == catalogue().end() ? nullptr : &*found;
}

const std::vector<std::string>& default_recognisers(Use use) {
    return contents().defaults.at(use == Use::live ? "live" : "files");
}

const std::vector<std::string>& second_recognisers(Use use) {
    return contents().defaults.at(use == Use::live ? "second_live" : "second_files");
}

const std::string& default_for(Duty duty) {
    constexpr std::array keys{"listener",      "aligner",     "reader",    "entities",
                              "open_entities", "gate",        "live_gate", "event_gate",
                              "speaker_turns", "voice_prints"};
    return contents().defaults.at(keys.at(static_cast<std::size_t>(duty))).front();
}

}  // namespace earful
