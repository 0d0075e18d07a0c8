// Windows has no PulseAudio, so no server ever answers there, and PortAudio does all capture.

#include "audio/capture/sound_server.h"

namespace earful {

SoundServer::~SoundServer() = default;

std::unique_ptr<SoundServer> SoundServer::connect() {
    return nullptr;
}

// NOLINTBEGIN(readability-convert-member-functions-to-static)
bool SoundServer::poll() {
    return false;
}

std::unique_ptr<CaptureStream> SoundServer::record(const Device& /*source*/) {
    return nullptr;
}
// NOLINTEND(readability-convert-member-functions-to-static)

}  // namespace earful
