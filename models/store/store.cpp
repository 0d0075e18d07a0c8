#include "models/store/store.h"

#include "models/hub/hub_cache.h"
#include "models/hub/model_files.h"
#include "models/speech/families.h"
#include "models/text/families.h"
#include "models/text/gliner/gliner.h"
#include "models/voice/detectors.h"
#include "support/error.h"

namespace earful {

bool is_on_this_machine(const CatalogueEntry& entry) {
    const auto files = locate_model(entry.name, Observer::nobody(), Cancellation::never());
    if (!entry.file.empty()) return files->local(entry.file).has_value();
    return entry.role == Role::gate
               ? has_local_detector_files(*files, entry.folder)
               : (files->local("config.json") || files->local(gliner::configuration_name)) &&
                     has_local_weights(*files);
}

void pull_model(const std::string& model, Observer& observer, const Cancellation& cancellation) {
    const CatalogueEntry* entry = find_in_catalogue(model);
    if (entry != nullptr && entry->role == Role::gate) {
        const auto files = locate_model(model, observer, cancellation);
        const Checkpoint checked({require_detector_files(*files, entry->folder).weights});
    } else if (entry != nullptr && !entry->file.empty()) {
        const Checkpoint checked(
            {locate_model(model, observer, cancellation)->require({entry->file})});
    } else if (entry != nullptr && entry->role == Role::aligner) {
        find_aligner(model, observer, cancellation)->fetch();
    } else if (entry != nullptr && entry->role != Role::recogniser) {
        fetch_text_model(model, observer, cancellation);
    } else {
        find_recogniser(model, observer, cancellation)->fetch();
    }
    if (model == default_recognisers(Use::files).front())
        find_recogniser(default_for(Duty::listener), observer, cancellation)->fetch();
}

std::string remove_model(const std::string& model) {
    std::string repository = repository_of(model);
    HubCache cache(repository);
    if (!cache.remove()) {
        fail("{} is not in the cache at {}; a copy under EARFUL_MODEL_PATH is yours to delete",
             model, cache.folder().parent_path().string());
    }
    PackedCache::remove_orphans();
    return repository;
}

}  // namespace earful
