#pragma once

#include "server/service/service.h"
#include "server/wire/socket.h"

namespace earful::server {

/// Past so many connections, a request gets only a refusal, unless it asks for health or metrics.
inline constexpr std::size_t most_connections = 128;

/// Answers a connection's requests until it is to close. Throws Cancelled if the client goes.
void serve_http(const Socket& socket, Service& service);

}  // namespace earful::server
