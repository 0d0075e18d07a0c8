#include "models/text/families.h"

#include "models/hub/catalogue.h"
#include "models/text/bert/answers.h"
#include "models/text/bert/tagger.h"
#include "models/text/gliner/gliner.h"
#include "support/error.h"

namespace earful {
namespace {

Settings configuration_of(ModelFiles& files) {
    return Settings(files.require({gliner::configuration_name, "config.json"}));
}

bool is_gliner(const Settings& config) {
    return config.path().filename() == gliner::configuration_name;
}

/// A short name of another kind is refused without the network.
std::unique_ptr<ModelFiles> locate(const std::string& model, Role role, Observer& observer,
                                   const Cancellation& cancellation) {
    const CatalogueEntry* entry = find_in_catalogue(model);
    if (entry != nullptr && entry->role != role) {
        fail<UsageError>(
            {Remedy::set(Option::model, role == Role::reader ? default_for(Duty::reader)
                                                             : default_for(Duty::entities))},
            "{} does not {}", model, role == Role::reader ? "answer questions" : "find entities");
    }
    return locate_model(model, observer, cancellation);
}

}  // namespace

std::unique_ptr<Reader> load_reader(const std::string& model, Compute& compute, Observer& observer,
                                    const Cancellation& cancellation) {
    const auto files = locate(model, Role::reader, observer, cancellation);
    return std::make_unique<bert::Answers>(bert::Source(*files, configuration_of(*files)), compute);
}

std::unique_ptr<EntityFinder> load_entity_finder(const std::string& model,
                                                 const EntityRequest& request, Compute& compute,
                                                 Observer& observer,
                                                 const Cancellation& cancellation) {
    const auto files = locate(model, Role::entity_finder, observer, cancellation);
    const Settings config = configuration_of(*files);
    if (const CatalogueEntry* entry = find_in_catalogue(model); entry != nullptr && !entry->has_run)
        observer.warning(model +
                         " matches the reference implementation, but has not been tested on its "
                         "published weights; check its results");
    if (is_gliner(config)) return gliner::load(*files, config, request, compute);
    return bert::load_tagger(*files, config, request, compute);
}

void fetch_text_model(const std::string& model, Observer& observer,
                      const Cancellation& cancellation) {
    const auto files = locate_model(model, observer, cancellation);
    const Settings config = configuration_of(*files);
    if (is_gliner(config)) return gliner::fetch(*files);
    const bert::Source checked(*files, config);
}

}  // namespace earful
