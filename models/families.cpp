#include "models/families.h"

#include "models/checkpoint/settings.h"
#include "models/hub/catalogue.h"
#include "models/hub/model_files.h"
#include "models/whisper/whisper.h"
#include "support/error.h"

namespace earful {

std::unique_ptr<RecogniserSource> find_recogniser(const std::string& model, Observer& observer,
                                                  const Cancellation& cancellation) {
    if (const auto* entry = find_in_catalogue(model);
        entry != nullptr && entry->role != Role::recogniser) {
        fail<UsageError>("{} detects speech but cannot transcribe it; pass it to --vad", model);
    }
    auto files = locate_model(model, observer, cancellation);
    const Settings config(files->require({"config.json"}));
    const std::string family = config.text("model_type").value_or("unknown");
    if (family == "whisper") return whisper::open(std::move(files), config);
    fail("{} is a model of type \"{}\", which Earful cannot run; see `earful models`",
         files->origin(), family);
}

}  // namespace earful
