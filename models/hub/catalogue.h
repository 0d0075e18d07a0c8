#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace earful {

enum class Role : std::uint8_t { recogniser, gate };

/// A model with a short name, from assets/catalogue.json.
struct CatalogueEntry {
    std::string name;
    Role role = Role::recogniser;
    std::string repository;
    std::string folder;  ///< Within the repository; may be empty.
    int megabytes = 0;   ///< To download.
    std::string languages;
    std::string licence;
    /// What it is the default for: "recogniser", "gate", "live_gate", "event_gate" or nothing.
    std::string default_for{};

    bool is_default() const { return default_for == "recogniser" || default_for == "gate"; }
};

const std::vector<CatalogueEntry>& catalogue();

/// Null if there is no such name.
const CatalogueEntry* find_in_catalogue(const std::string& name);

const std::string& default_model(Role role);

/// A gate that does not wait for audio still to come.
const std::string& default_live_gate();

/// One that also finds singing and music.
const std::string& default_event_gate();

}  // namespace earful
