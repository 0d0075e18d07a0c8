#include "models/voice/builtin_weights.h"

#include "models/checkpoint/safetensors.h"
#include "support/fingerprint.h"

namespace earful {
namespace {

constexpr std::uint32_t words[] = {
// NOLINT(*-avoid-c-arrays): the file gives the size.
#include "builtin_gate.safetensors.inc"
};

std::string_view bytes() {
    return {reinterpret_cast<const char*>(words), sizeof words};
}

}  // namespace

Checkpoint builtin_gate_weights() {
    const std::filesystem::path name = "the built-in gate";
    return {parse_safetensors(std::string(bytes()), name), name};
}

std::string builtin_gate_identity() {
    return fingerprint_of(bytes());
}

}  // namespace earful
