#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>

#include "server/wire/socket.h"
#include "support/cancellation.h"

// HTTP/1.1 on a socket.
namespace earful::server {

using Headers = std::vector<std::pair<std::string, std::string>>;

struct Response {
    int status = 200;
    std::string type = "application/json";
    std::string body{};
    Headers headers{};
};

/// One request and its answer. Calls throw Refusal for a request that is malformed, too large or
/// too slow, and Cancelled once the client has gone.
class Exchange {
public:
    /// `unread` is what the socket has given and no request has used. The references must outlive
    /// this object, and `abort` ends its waits.
    Exchange(const Socket& socket, std::string& unread, const Cancellation& abort);
    Exchange(const Exchange&) = delete;
    Exchange& operator=(const Exchange&) = delete;
    ~Exchange();

    /// Call it first.
    void read_head();
    const Socket& socket() const { return socket_; }
    const std::string& method() const { return method_; }
    const std::string& path() const { return path_; }
    const std::string& query() const { return query_; }
    /// By its name in lower case. Repeats are joined with commas, and one that is absent is empty.
    std::string header(const std::string& name) const;
    /// Of the body, if the client says it.
    std::optional<std::uint64_t> length() const;
    /// Passes on the body as it comes. `limit` is in bytes.
    void read_body(std::uint64_t limit, const std::function<void(std::string_view)>& sink);

    /// For whatever answer is given.
    void add_header(std::string name, std::string value);
    void respond(const Response& response);
    /// Sends a part of an answer of server-sent events, which lasts until the connection closes.
    void stream(std::string_view events);
    /// Zero until an answer has begun.
    int status() const { return status_; }

    void close_afterwards() { is_last_ = true; }
    bool allows_another() const { return !is_last_; }

private:
    friend class WebSocket;
    struct Parser;

    /// Returns whether the parser could use anything.
    bool parse();
    void receive(std::chrono::steady_clock::time_point deadline);
    std::string head_of(const Response& response);

    const Socket& socket_;
    std::string& unread_;
    const Cancellation& abort_;
    std::unique_ptr<Parser> parser_;
    std::string method_;
    std::string path_;
    std::string query_;
    std::map<std::string, std::string> headers_;
    Headers added_;
    int status_ = 0;
    bool is_last_ = false;
};

}  // namespace earful::server
