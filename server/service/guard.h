#pragma once

#include "server/service/options.h"
#include "server/wire/http.h"

// Who may use the server.
namespace earful::server {

enum class Access : std::uint8_t {
    open,
    keyed,
    keyed_or_listed,  ///< For clients that cannot send a key.
};

/// Throws Refusal for a request that another site's page could have made, or that lacks the key.
/// Otherwise it lets an allowed origin read the answer.
void check_access(Exchange& exchange, Access access, const ServerOptions& options);

bool is_keyless_peer(const std::string& address, const ServerOptions& options);

}  // namespace earful::server
