#pragma once

#include "audio/decoder.h"
#include "server/reading/encodings.h"
#include "server/service/models.h"

namespace earful::server {

/// The `session` of OpenAI's Realtime protocol.
struct RealtimeSettings {
    Wish wish{};
    RawFormat format{.rate = 24'000};
    bool finds_turns = true;  ///< If not, the client says where each ends.

    /// What `session` does not mention stays. Throws Refusal.
    RealtimeSettings updated(const Json& session) const;
    Json as_json() const;
};

}  // namespace earful::server
