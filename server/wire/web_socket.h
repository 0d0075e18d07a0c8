#pragma once

#include <deque>

#include "server/wire/http.h"

namespace earful::server {

/// Text messages. Calls throw Cancelled once the client has gone, or has broken the protocol.
class WebSocket {
public:
    /// Answers the request, naming `protocol` if it is not empty. Throws Refusal unless the request
    /// asks for a WebSocket. `exchange` must outlive this object.
    WebSocket(Exchange& exchange, const std::string& protocol);
    WebSocket(const WebSocket&) = delete;
    WebSocket& operator=(const WebSocket&) = delete;
    ~WebSocket();

    /// Whether a message is waiting, or comes within `patience`. It also answers pings.
    bool has_message(Patience patience);
    /// Only once it has one.
    std::string take();
    void send(const std::string& text);
    /// Says that the server is going away.
    void close();

private:
    class Stream;
    std::unique_ptr<Stream> stream_;
    std::deque<std::string> messages_;
    std::size_t held_ = 0;  ///< The bytes that those take.
};

}  // namespace earful::server
