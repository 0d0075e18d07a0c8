#pragma once

#include "models/checkpoint/checkpoint.h"

// The small gate that is compiled in, so that no download is ever needed.
namespace earful {

/// Our own small FSMN, which tests/training/gate.py makes. It takes features that are not
/// normalised.
Checkpoint builtin_gate_weights();

/// Changes whenever they do.
std::string builtin_gate_identity();

}  // namespace earful
