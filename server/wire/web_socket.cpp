#include "server/wire/web_socket.h"

#include <boost/beast/core/buffers_to_string.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket.hpp>

#include "server/wire/http_parser.h"
#include "server/wire/refusal.h"

namespace earful::server {
namespace {

namespace websocket = boost::beast::websocket;

constexpr std::size_t largest_message = 21U << 20U;  // OpenAI's 15 MiB of audio, in base64.

}  // namespace

/// Beast's calls that have timeouts are asynchronous, so this runs the socket's loop to wait.
class WebSocket::Stream {
public:
    explicit Stream(const Socket& socket) : socket_(socket), stream(socket.native().socket) {}
    Stream(const Stream&) = delete;
    Stream& operator=(const Stream&) = delete;

    /// What an operation calls at its end. `is_done` must last until the loop has run for the last
    /// time.
    auto setting(bool& is_done) {
        is_done = false;
        return [this, &is_done](boost::system::error_code error, auto... /*size*/) {
            is_done = true;
            has_failed_ = has_failed_ || error.failed();
        };
    }

    bool wait_for(const bool& is_done, Patience patience) {
        boost::asio::io_context& loop = socket_.native().loop;
        const auto deadline = std::chrono::steady_clock::now() + patience;
        loop.restart();
        if (!has_failed_) loop.poll();
        while (!is_done && !has_failed_ && loop.run_one_until(deadline) > 0) {
        }
        if (has_failed_) throw Cancelled();
        return is_done;
    }

    void finish_writing(Patience patience) {
        has_failed_ = !wait_for(has_written, patience);
        if (has_failed_) throw Cancelled();
    }

    bool has_hung_up() const { return socket_.has_hung_up(); }

private:
    const Socket& socket_;
    bool has_failed_ = false;

public:
    websocket::stream<boost::asio::ip::tcp::socket&, false> stream;
    boost::beast::flat_buffer incoming;
    bool has_read = false;
    bool has_written = false;
};

WebSocket::WebSocket(Exchange& exchange, const std::string& protocol)
    : stream_(std::make_unique<Stream>(exchange.socket())) {
    const auto& request = exchange.parser_->get();
    if (!websocket::is_upgrade(request))
        refuse(426, "this route is a WebSocket; connect with ws://");
    exchange.status_ = 101;
    exchange.close_afterwards();
    auto& stream = stream_->stream;
    stream.read_message_max(largest_message);
    stream.auto_fragment(false);
    stream.set_option(websocket::stream_base::timeout{longest_stall, 2 * longest_stall, true});
    stream.set_option(
        websocket::stream_base::decorator([protocol](websocket::response_type& answer) {
            answer.set("Server", "earful");
            if (!protocol.empty()) answer.set("Sec-WebSocket-Protocol", protocol);
        }));
    stream.async_accept(request, stream_->setting(stream_->has_written));
    stream_->finish_writing(longest_stall);
    stream.async_read(stream_->incoming, stream_->setting(stream_->has_read));
}

WebSocket::~WebSocket() = default;

bool WebSocket::has_message(Patience patience) {
    // A ping is answered only once the messages before it have been read.
    constexpr std::size_t most_held = 16U << 20U;
    while (held_ < most_held &&
           stream_->wait_for(stream_->has_read, messages_.empty() ? patience : Patience())) {
        messages_.push_back(
            boost::beast::buffers_to_string(std::exchange(stream_->incoming, {}).data()));
        held_ += messages_.back().size() + sizeof(std::string);
        stream_->stream.async_read(stream_->incoming, stream_->setting(stream_->has_read));
    }
    if (held_ >= most_held && stream_->has_hung_up()) throw Cancelled();
    return !messages_.empty();
}

std::string WebSocket::take() {
    std::string text = std::move(messages_.front());
    messages_.pop_front();
    held_ -= text.size() + sizeof(std::string);
    return text;
}

void WebSocket::send(const std::string& text) {
    stream_->stream.async_write(boost::asio::buffer(text), stream_->setting(stream_->has_written));
    stream_->finish_writing(longest_stall);
}

void WebSocket::close() {
    stream_->stream.async_close(websocket::close_code::going_away,
                                stream_->setting(stream_->has_written));
    stream_->finish_writing(Patience(1000));
}

}  // namespace earful::server
