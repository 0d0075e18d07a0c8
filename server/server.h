#pragma once

#include <functional>

#include "pipeline/engine/engine.h"
#include "server/service/options.h"
#include "support/stops.h"

// `earful serve`.
namespace earful::server {

/// Serves until it is asked to stop. It calls `announce` with the ports that it got, and then
/// loads the models, while requests wait. From then on only the calling thread may download, so no
/// request can. Throws Error.
void serve(Engine& engine, const ServerOptions& options, Stops& stops, Observer& observer,
           const std::function<void(int port, std::optional<int> wyoming_port)>& announce);

}  // namespace earful::server
