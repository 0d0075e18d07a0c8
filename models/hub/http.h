#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "support/cancellation.h"

namespace earful {

struct HttpResponse {
    long status = 0;
    std::map<std::string, std::string> headers;  ///< Names are lower-case.
    std::string redirect;                        ///< An absolute URL, or empty.
    std::int64_t retry_after = 0;  ///< Seconds, whether the server gave those or a date.
    std::string failure;           ///< Why the transfer broke off, or empty.

    /// Empty if absent.
    std::string header(const std::string& name) const;
    bool succeeded() const { return failure.empty() && status / 100 == 2; }
};

struct HttpRequest {
    std::string url;
    std::vector<std::string> headers;
    long patience_seconds = 0;  ///< How long to wait for a connection, or for the next byte.
    /// Takes the body of a 2xx response, and may throw. Without it the request is a HEAD.
    std::function<void(long status, std::string_view bytes)> receive;
};

/// HTTP and HTTPS through the proxy and the CA bundle that the environment names. It never follows
/// a redirect, so that its caller decides which headers each host sees.
class HttpClient {
public:
    explicit HttpClient(const Cancellation& cancellation);

    HttpResponse send(const HttpRequest& request);

private:
    std::unique_ptr<void, void (*)(void*)> handle_;
    const Cancellation& cancellation_;
};

/// "scheme://host:port", or empty if `url` is not a URL.
std::string origin_of(const std::string& url);

}  // namespace earful
