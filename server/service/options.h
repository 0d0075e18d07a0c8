#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace earful::server {

struct ServerOptions {
    std::string host = "127.0.0.1";  ///< An IP address.
    int port = 8000;                 ///< Zero for any that is free.
    std::optional<int> wyoming_port;
    std::vector<std::string>
        models;                      ///< The first is the default. With none, that is Earful's own.
    std::string key;                 ///< Empty if none is needed.
    std::vector<std::string> hosts;  ///< Further names that clients may know the server by.
    std::vector<std::string> origins;  ///< Of other sites whose pages may call it.
    /// Addresses or ranges that may use the protocols which cannot carry a key.
    std::vector<std::string> keyless_peers;
    std::size_t largest_upload = 2048;  ///< In MiB.
    std::size_t most_requests = 32;     ///< That upload, wait or run at once.
};

}  // namespace earful::server
