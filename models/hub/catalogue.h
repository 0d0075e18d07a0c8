#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "models/hub/capabilities.h"

// The models that have short names, and which of them are the defaults.
namespace earful {

enum class Role : std::uint8_t { recogniser, aligner, gate, reader, entity_finder, speakers };

/// A file on ModelScope. That host is not asked what it has, so the catalogue says it.
struct PinnedFile {
    std::string revision;
    std::string sha256;
    std::uint64_t bytes = 0;
};

/// A model with a short name, from assets/catalogue.json.
struct CatalogueEntry {
    std::string name;
    Role role = Role::recogniser;
    std::string repository;
    std::string folder;  ///< Within the repository; may be empty.
    int megabytes = 0;   ///< To download.
    int memory = 0;      ///< About how many megabytes a job takes in int8.
    std::string licence;
    /// If not, only random models of its kind have been compared with the reference.
    bool has_run = false;
    Capabilities capabilities;  ///< Without the limits, which the model's own files give.
    std::string file;           ///< If the model is a single one.
    std::optional<PinnedFile> pinned;

    bool is_default() const;
};

const std::vector<CatalogueEntry>& catalogue();

/// Null if there is no such name.
const CatalogueEntry* find_in_catalogue(const std::string& name);

enum class Use : bool { files, live };

/// The best first. A later one is for requests that the earlier ones cannot serve.
const std::vector<std::string>& default_recognisers(Use use);

/// For speech that the first default cannot write, best first.
const std::vector<std::string>& second_recognisers(Use use);

enum class Duty : std::uint8_t {
    listener,  ///< The small recogniser that tells languages apart, and speech from noise.
    aligner,
    reader,
    entities,       ///< It has run on its published weights.
    open_entities,  ///< It takes any labels, and relations.
    gate,
    live_gate,   ///< It does not wait for audio still to come.
    event_gate,  ///< It also finds singing and music.
    speaker_turns,
    voice_prints,
};

/// A model's short name.
const std::string& default_for(Duty duty);

}  // namespace earful
