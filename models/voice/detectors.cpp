#include "models/voice/detectors.h"

#include "models/layers/embedded_weights.h"
#include "models/voice/fsmn_detector.h"
#include "models/voice/open_detector.h"
#include "support/error.h"
#include "support/fingerprint.h"
#include "support/platform/file.h"

namespace earful {
namespace {

/// Our own small FSMN, which tests/training/gate.py makes. It is compiled in, so that no download
/// is ever needed.
constexpr std::uint32_t builtin_weights[] = {
#include "builtin_gate.safetensors.inc"
};

std::string in_folder(const std::string& folder, const char* name) {
    return (std::filesystem::path(folder) / name).generic_string();
}

NamedDetector builtin(Compute& compute) {
    const std::string_view bytes(reinterpret_cast<const char*>(builtin_weights),
                                 sizeof builtin_weights);
    const Checkpoint weights = embedded_checkpoint(builtin_weights, "the built-in gate");
    return {builtin_detector, make_fsmn_detector(weights, compute), fingerprint_of(bytes)};
}

}  // namespace

DetectorFiles require_detector_files(ModelFiles& files, const std::string& folder) {
    auto cmvn = files.require({in_folder(folder, "cmvn.ark")});
    return {std::move(cmvn), files.require({in_folder(folder, "model.safetensors"),
                                            in_folder(folder, "model.pth.tar")})};
}

bool has_local_detector_files(const ModelFiles& files, const std::string& folder) {
    return files.local(in_folder(folder, "cmvn.ark")) &&
           (files.local(in_folder(folder, "model.safetensors")) ||
            files.local(in_folder(folder, "model.pth.tar")));
}

NamedDetector load_detector(const std::string& name, Compute& compute, Observer& observer,
                            const Cancellation& cancellation, Fallback fallback,
                            Quantise quantise) {
    if (name == no_detector) return {name, make_open_detector()};
    if (name == builtin_detector) return builtin(compute);

    std::unique_ptr<ModelFiles> located;
    DetectorFiles files;
    const CatalogueEntry* entry = find_in_catalogue(name);
    if (entry != nullptr && entry->role == Role::gate) {
        try {
            located = locate_model(name, observer, cancellation);
            files = require_detector_files(*located, entry->folder);
        } catch (const Error& error) {
            if (fallback == Fallback::none) throw;
            const std::string_view message = error.cause();
            observer.warn_of(
                Error(fmt::format("{}, so a smaller gate is in use; put {} under EARFUL_MODEL_PATH",
                                  message.substr(0, message.rfind("; ")), entry->repository),
                      {Remedy::set(Option::gate, builtin_detector)}));
            return builtin(compute);
        }
    } else if (entry == nullptr && is_folder(name)) {
        located = locate_model(name, observer, cancellation);
        files = require_detector_files(*located, "");
        quantise = Quantise::never;  // What it would cost these weights is not known.
    } else {
        fail<UsageError>(
            {Remedy::set(Option::gate, fmt::format("{} or {}", builtin_detector, no_detector)),
             Remedy::browse(Option::gate)},
            "there is no gate or folder \"{}\"", name);
    }
    return {name, load_fsmn_detector(files.weights, files.cmvn, compute, quantise),
            located->identity()};
}

}  // namespace earful
