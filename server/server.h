#pragma once

#include <functional>

#include "pipeline/engine/engine.h"
#include "server/service/options.h"

// `earful serve`.
namespace earful::server {

struct Stops {
    Cancellation drain;  ///< Take no more connections, and finish what has begun.
    Cancellation abort;  ///< Give that up too.
};

/// Serves until it is asked to stop. It calls `announce` with the ports that it got, and then
/// loads the models, while requests wait. From then on only the calling thread may download, so no
/// request can. Throws Error.
void serve(Engine& engine, const ServerOptions& options, Stops& stops, Observer& observer,
           const std::function<void(int port, std::optional<int> wyoming_port)>& announce);

}  // namespace earful::server
