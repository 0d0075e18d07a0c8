#pragma once

#include <memory>
#include <string>

#include "models/hub/catalogue.h"
#include "models/hub/model_files.h"
#include "models/kernels/compute.h"
#include "models/layers/weight_matrix.h"
#include "models/speech_detector.h"

// Finds and loads a gate's model by name.
namespace earful {

inline constexpr const char* builtin_detector = "builtin";
inline constexpr const char* no_detector = "none";

struct NamedDetector {
    std::string name;  ///< Of the one that was loaded, which may not be the one asked for.
    std::unique_ptr<DetectorModel> model;
    std::string identity{};  ///< Changes whenever its files do.
};

enum class Fallback : bool { none, builtin };

/// `name` is a gate of the catalogue, "builtin", "none" or a folder. When a catalogue gate's files
/// cannot be had, this may warn and give the built-in one; damaged files throw Error.
NamedDetector load_detector(const std::string& name, Compute& compute, Observer& observer,
                            const Cancellation& cancellation, Fallback fallback = Fallback::builtin,
                            Quantise quantise = Quantise::never);

struct DetectorFiles {
    std::filesystem::path cmvn;
    std::filesystem::path weights;
};

/// Downloads them if need be. `folder` lies within `files`, and may be empty.
DetectorFiles require_detector_files(ModelFiles& files, const std::string& folder);
bool has_local_detector_files(const ModelFiles& files, const std::string& folder);

}  // namespace earful
