#include <limits>

#include "server/wire/http_parser.h"
#include "server/wire/refusal.h"
#include "support/text.h"

namespace earful::server {
namespace {

namespace http = boost::beast::http;
using std::chrono::steady_clock;

constexpr std::uint32_t largest_head = 16'384;
constexpr auto time_for_head = std::chrono::seconds(10);
constexpr std::uint64_t least_bytes_a_second = 1000;

}  // namespace

Exchange::Exchange(const Socket& socket, std::string& unread, const Cancellation& abort)
    : socket_(socket), unread_(unread), abort_(abort), parser_(std::make_unique<Parser>()) {
    parser_->header_limit(largest_head);
    parser_->body_limit(std::numeric_limits<std::uint64_t>::max());
}

Exchange::~Exchange() = default;

bool Exchange::parse() {
    if (unread_.empty()) return false;
    boost::system::error_code error;
    const std::size_t used = parser_->put(boost::asio::buffer(unread_), error);
    unread_.erase(0, used);
    if (error == http::error::header_limit || (used == 0 && unread_.size() > largest_head))
        refuse(431, "the request's headers are over {} bytes; send fewer", largest_head);
    if (error && error != http::error::need_more && error != http::error::need_buffer)
        refuse(400,
               "the request is not valid HTTP ({}); check that the address starts with http://",
               error.message());
    return used > 0;
}

void Exchange::receive(steady_clock::time_point deadline) {
    do {
        abort_.throw_if_requested();
        if (steady_clock::now() > deadline)
            refuse(408, "the request came too slowly; send it again");
    } while (!socket_.receive(unread_, wake_interval));
}

void Exchange::read_head() {
    const auto deadline = steady_clock::now() + time_for_head;
    for (parse(); !parser_->is_header_done(); parse()) receive(deadline);
    const auto& head = parser_->get();
    method_ = head.method_string();
    const std::string_view target = head.target();
    path_ = target.substr(0, target.find('?'));
    query_ = target.substr(std::min(target.size(), path_.size() + 1));
    for (const auto& field : head) {
        std::string& value = headers_[ascii_lowercase(field.name_string())];
        value += value.empty() ? "" : ", ";
        value += field.value();
    }
    is_last_ = is_last_ || !parser_->keep_alive();
}

std::string Exchange::header(const std::string& name) const {
    const auto found = headers_.find(name);
    return found == headers_.end() ? "" : found->second;
}

std::optional<std::uint64_t> Exchange::length() const {
    const auto stated = parser_->content_length();
    return stated ? std::optional(*stated) : std::nullopt;
}

void Exchange::read_body(std::uint64_t limit, const std::function<void(std::string_view)>& sink) {
    const auto check = [limit](std::uint64_t size) {
        if (size > limit)
            refuse(
                413,
                "the upload is over the server's limit of {} MB; send it in parts, or compressed",
                limit >> 20U);
    };
    check(length().value_or(0));
    if (!header("content-encoding").empty() && header("content-encoding") != "identity")
        refuse(415, "the request has a Content-Encoding; send it without one");
    if (ascii_lowercase(header("expect")) == "100-continue")
        socket_.send("HTTP/1.1 100 Continue\r\n\r\n");
    const auto began = steady_clock::now();
    std::string block(65536, '\0');
    auto& body = parser_->get().body();
    for (std::uint64_t total = 0; !parser_->is_done();) {
        body.data = block.data();
        body.size = block.size();
        if (!parse())
            receive(longest_stall +
                    std::min(steady_clock::now(),
                             began + std::chrono::seconds(total / least_bytes_a_second)));
        const std::size_t count = block.size() - body.size;
        check(total += count);
        if (count > 0) sink(std::string_view(block).substr(0, count));
    }
}

void Exchange::add_header(std::string name, std::string value) {
    added_.emplace_back(std::move(name), std::move(value));
}

std::string Exchange::head_of(const Response& response) {
    status_ = response.status;
    is_last_ = is_last_ || !parser_->is_done();
    std::string head = fmt::format(
        "HTTP/1.1 {} {}\r\nContent-Type: {}\r\nConnection: {}\r\nCache-Control: no-store\r\n"
        "X-Content-Type-Options: nosniff\r\n",
        status_, std::string(http::obsolete_reason(static_cast<http::status>(status_))),
        response.type, is_last_ ? "close" : "keep-alive");
    added_.insert(added_.end(), response.headers.begin(), response.headers.end());
    for (const auto& [name, value] : added_)
        head += fmt::format("{}: {}\r\n", name, single_line(value));
    return head;
}

void Exchange::respond(const Response& response) {
    socket_.send(fmt::format("{}Content-Length: {}\r\n\r\n{}", head_of(response),
                             response.body.size(),
                             method_ == "HEAD" ? std::string_view() : response.body));
}

void Exchange::stream(std::string_view events) {
    is_last_ = true;
    // The header keeps nginx from holding events back.
    if (status_ == 0)
        socket_.send(head_of({200, "text/event-stream", "", {{"X-Accel-Buffering", "no"}}}) +
                     "\r\n");
    socket_.send(events);
}

}  // namespace earful::server
