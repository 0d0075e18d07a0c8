#pragma once

#include <filesystem>
#include <memory>

#include "models/checkpoint/checkpoint.h"
#include "models/kernels/compute.h"
#include "models/layers/weight_matrix.h"
#include "models/speech_detector.h"

// The FSMN as a detector: fbank, CMVN and the network, on a stream.
namespace earful {

/// Kaldi fbank, CMVN and an FSMN, from FireRedVAD's two files.
std::unique_ptr<DetectorModel> load_fsmn_detector(const std::filesystem::path& weights,
                                                  const std::filesystem::path& cmvn,
                                                  Compute& compute, Quantise quantise);

/// The same, for weights that take features that are not normalised.
std::unique_ptr<DetectorModel> make_fsmn_detector(const Checkpoint& weights, Compute& compute);

}  // namespace earful
