#include "models/speech/families.h"

#include <algorithm>

#include "models/checkpoint/settings.h"
#include "models/hub/catalogue.h"
#include "models/hub/model_files.h"
#include "models/speech/canary/canary.h"
#include "models/speech/parakeet/parakeet.h"
#include "models/speech/qwen3_asr/forced_aligner.h"
#include "models/speech/qwen3_asr/qwen3_asr.h"
#include "models/speech/whisper/whisper.h"
#include "support/error.h"
#include "support/platform/file.h"

namespace earful {
namespace {

[[noreturn]] void fail_aligner(const std::string& model) {
    fail<UsageError>({Remedy::set(Option::aligner, model)},
                     "{} times words but cannot transcribe them", model);
}

/// A NeMo archive, a folder whose only model is one, or a model that is published only as one.
bool is_nemo_archive(const std::string& model) {
    namespace fs = std::filesystem;
    std::error_code ignored;
    if (model.ends_with(".nemo") || model.ends_with("canary-180m-flash"))
        return !is_there(fs::path(model) / "config.json");
    const fs::directory_iterator entries(model, ignored);
    return find_in_catalogue(model) == nullptr && !is_there(fs::path(model) / "config.json") &&
           std::any_of(begin(entries), end(entries),
                       [](const auto& entry) { return entry.path().extension() == ".nemo"; });
}

}  // namespace

std::unique_ptr<SpeechModelSource> find_recogniser(const std::string& model, Observer& observer,
                                                   const Cancellation& cancellation) {
    const CatalogueEntry* entry = find_in_catalogue(model);
    if (entry != nullptr && entry->role == Role::gate) {
        fail<UsageError>({Remedy::set(Option::gate, model)},
                         "{} detects speech but cannot transcribe it", model);
    }
    if (entry != nullptr && entry->role == Role::aligner) fail_aligner(model);
    if (entry != nullptr && entry->role != Role::recogniser)
        fail<UsageError>({Remedy::browse(Option::model)}, "{} {} and cannot transcribe", model,
                         entry->role == Role::speakers ? "tells speakers apart" : "reads text");
    if (is_nemo_archive(model)) {
        fail<UsageError>(
            {Remedy::set(
                Option::model,
                "canary-1b-v2, parakeet-tdt-0.6b-v3 or a folder in the layout of transformers")},
            "{} is a .nemo archive, which Earful does not read", model);
    }
    auto files = locate_model(model, observer, cancellation);
    const Settings config(files->require({"config.json"}));
    const std::string family = config.text("model_type").value_or("unknown");
    if (family == "whisper") return whisper::open(std::move(files), config);
    if (family == "canary") return canary::open(std::move(files), config);
    if (family == "parakeet_tdt") return parakeet::open(std::move(files), config);
    if (family == "qwen3_asr" && qwen3_asr::is_aligner(config)) fail_aligner(model);
    if (family == "qwen3_asr") return qwen3_asr::open(std::move(files), config);
    fail({Remedy::browse(Option::model)}, "{} is a model of type \"{}\", which Earful cannot run",
         files->origin(), family);
}

std::unique_ptr<AlignerSource> find_aligner(const std::string& model, Observer& observer,
                                            const Cancellation& cancellation) {
    const CatalogueEntry* entry = find_in_catalogue(model);
    if (entry == nullptr || entry->role == Role::aligner) {
        auto files = locate_model(model, observer, cancellation);
        const Settings config(files->require({"config.json"}));
        if (config.text("model_type") == "qwen3_asr" && qwen3_asr::is_aligner(config))
            return qwen3_asr::open_aligner(std::move(files), config);
    }
    fail<UsageError>({Remedy::set(Option::aligner, default_for(Duty::aligner))},
                     "{} is not an aligner", model);
}

}  // namespace earful
