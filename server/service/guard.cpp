#include "server/service/guard.h"

#include <openssl/crypto.h>

#include <algorithm>

#include "server/reading/encodings.h"
#include "server/wire/refusal.h"
#include "support/text.h"

namespace earful::server {
namespace {

/// A browser can give a WebSocket no headers, so OpenAI has it name the key as a protocol.
std::string key_in(const Exchange& exchange) {
    constexpr std::string_view bearer = "bearer ";
    constexpr std::string_view protocol = "openai-insecure-api-key.";
    const std::string given = exchange.header("authorization");
    if (ascii_lowercase(given).starts_with(bearer))
        return std::string(trim(given.substr(bearer.size())));
    for (const std::string& one : split(exchange.header("sec-websocket-protocol"), ',')) {
        if (trim(one).starts_with(protocol))
            return percent_decoded(trim(one).substr(protocol.size()));
    }
    return "";
}

bool has_key(const Exchange& exchange, const std::string& key) {
    const std::string given = key_in(exchange);
    return !key.empty() && given.size() == key.size() &&
           CRYPTO_memcmp(given.data(), key.data(), key.size()) == 0;
}

/// Without its port, or an IPv6 address's brackets. Empty if it is not one host.
std::string name_in(const std::string& host) {
    if (host.find_first_of(" ,@/") != std::string::npos) return "";
    return host.starts_with('[') ? host.substr(1, host.find(']') - 1)
                                 : host.substr(0, host.find(':'));
}

bool is_listed(const std::string& text, const std::vector<std::string>& list) {
    return std::ranges::any_of(
        list, [&](const std::string& one) { return ascii_lowercase(one) == text; });
}

}  // namespace

void check_access(Exchange& exchange, Access access, const ServerOptions& options) {
    const bool is_known = has_key(exchange, options.key);
    const std::string host = ascii_lowercase(exchange.header("host"));
    const std::string name = name_in(host);
    // A stranger's page can have its own name lead here. It cannot do so with an address, and it
    // has no key.
    if (name != "localhost" && !is_loopback(name) && !is_listed(name, options.hosts) &&
        (is_loopback(options.host) || !(is_known || is_ip_address(name))))
        refuse(403,
               "the server does not go by the name in the Host header; use its address, or have "
               "its owner allow that host");

    const std::string origin = ascii_lowercase(exchange.header("origin"));
    if (is_listed(origin, options.origins)) {
        exchange.add_header("Access-Control-Allow-Origin", origin);
    } else if (!origin.empty() && origin != "http://" + host && origin != "https://" + host) {
        refuse(403,
               "a page of another site may not call this server; have its owner allow that origin");
    }

    if (access == Access::open || options.key.empty() || is_known ||
        (access == Access::keyed_or_listed && is_keyless_peer(exchange.socket().peer(), options)))
        return;
    throw Refusal(401, "the API key is missing or wrong; send it as Authorization: Bearer KEY",
                  "invalid_api_key");
}

bool is_keyless_peer(const std::string& address, const ServerOptions& options) {
    return std::ranges::any_of(options.keyless_peers, [&](const std::string& network) {
        return is_in_network(address, network);
    });
}

}  // namespace earful::server
