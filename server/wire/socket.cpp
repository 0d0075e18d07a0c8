#include <boost/asio/ip/network_v4.hpp>
#include <boost/asio/ip/network_v6.hpp>

#include <array>
#include <thread>

#include "server/wire/native_socket.h"
#include "support/cancellation.h"
#include "support/error.h"
#include "support/platform/sockets.h"
#include "support/platform/system.h"

namespace earful::server {
namespace {

namespace ip = boost::asio::ip;

bool waits_until(Socket::Native& native, Readiness readiness, Patience patience) {
    return becomes(std::array<SocketDescriptor, 1>{native.socket.native_handle()}, readiness,
                   patience);
}

/// A socket on "::" gives IPv4's addresses in IPv6's form.
ip::address plain_address(const ip::address& address) {
    if (!address.is_v6() || !address.to_v6().is_v4_mapped()) return address;
    return ip::make_address_v4(ip::v4_mapped, address.to_v6());
}

}  // namespace

Socket::Socket(std::unique_ptr<Native> native) : native_(std::move(native)) {
    boost::system::error_code gone;  // The first read finds that out.
    peer_ = plain_address(native_->socket.remote_endpoint(gone).address()).to_string();
    std::ignore = native_->socket.set_option(ip::tcp::no_delay(true), gone);
    native_->socket.non_blocking(true);
}

Socket::~Socket() = default;

bool Socket::receive(std::string& bytes, Patience patience) const {
    if (!waits_until(*native_, Readiness::readable, patience)) return false;
    std::array<char, 65536> block;
    boost::system::error_code error;
    bytes.append(block.data(), native_->socket.read_some(boost::asio::buffer(block), error));
    if (error && error != boost::asio::error::would_block) throw Cancelled();
    return !error;
}

void Socket::send(std::string_view bytes) const {
    const auto began = std::chrono::steady_clock::now();
    // A client must take at least 16 bytes a millisecond.
    const auto deadline = began + longest_stall + Patience(bytes.size() / 16);
    while (!bytes.empty()) {
        if (std::chrono::steady_clock::now() > deadline) throw Cancelled();
        if (!waits_until(*native_, Readiness::writable, wake_interval)) continue;
        boost::system::error_code error;
        bytes.remove_prefix(native_->socket.write_some(boost::asio::buffer(bytes), error));
        if (error && error != boost::asio::error::would_block) throw Cancelled();
    }
}

bool Socket::has_hung_up() const {
    return waits_until(*native_, Readiness::hung_up, {});
}

void Socket::linger() const noexcept try {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(10);
    native_->socket.shutdown(ip::tcp::socket::shutdown_send);
    for (std::string unread;
         std::chrono::steady_clock::now() < deadline && receive(unread, Patience(500));)
        unread.clear();
} catch (const std::exception&) {
    return;  // It has gone, as was hoped.
}

struct Port::Acceptors {
    void add(const ip::tcp::endpoint& place) {
        // On Windows, reusing an address would share the port with a server that is running.
        all.emplace_back(loop, place, !on_windows).non_blocking(true);
        descriptors.push_back(all.back().native_handle());
    }

    boost::asio::io_context loop{1};
    std::vector<ip::tcp::acceptor> all;
    std::vector<SocketDescriptor> descriptors;
};

Port::Port(const std::string& host, int number) : acceptors_(std::make_unique<Acceptors>()) {
    try {
        acceptors_->add({ip::make_address(host), static_cast<std::uint16_t>(number)});
        if (host == "127.0.0.1")
            acceptors_->add(
                {ip::address_v6::loopback(), static_cast<std::uint16_t>(this->number())});
    } catch (const boost::system::system_error& error) {
        if (acceptors_->all.empty())  // Else the machine has no IPv6.
            fail("cannot listen on port {} of {}: {}; choose another", number, host,
                 error.code().message());
    }
}

Port::~Port() = default;

int Port::number() const {
    return acceptors_->all.front().local_endpoint().port();
}

std::unique_ptr<Socket> Port::accept(Patience patience) const try {
    if (!becomes(acceptors_->descriptors, Readiness::readable, patience)) return nullptr;
    auto native = std::make_unique<Socket::Native>();
    for (ip::tcp::acceptor& acceptor : acceptors_->all) {
        boost::system::error_code error;
        std::ignore = acceptor.accept(native->socket, error);
        if (!error) return std::make_unique<Socket>(std::move(native));
        if (error != boost::asio::error::would_block) throw boost::system::system_error(error);
    }
    return nullptr;
} catch (const boost::system::system_error&) {
    std::this_thread::sleep_for(wake_interval);  // Most likely, descriptors have run out.
    return nullptr;
}

bool is_ip_address(const std::string& text) {
    boost::system::error_code error;
    ip::make_address(text, error);
    return !error;
}

bool is_loopback(const std::string& address) {
    return is_ip_address(address) && plain_address(ip::make_address(address)).is_loopback();
}

bool is_in_network(const std::string& address, const std::string& network) try {
    const ip::address own = ip::make_address(address);
    if (is_ip_address(network)) return own == ip::make_address(network);
    if (network.find(':') == std::string::npos) {
        const ip::network_v4 range = ip::make_network_v4(network).canonical();
        return own.is_v4() &&
               ip::network_v4(own.to_v4(), range.prefix_length()).canonical() == range;
    }
    const ip::network_v6 range = ip::make_network_v6(network).canonical();
    return own.is_v6() && ip::network_v6(own.to_v6(), range.prefix_length()).canonical() == range;
} catch (const boost::system::system_error&) {
    fail<UsageError>("{} is not an IP address or a range of them; give one such as 192.168.1.0/24",
                     network);
}

}  // namespace earful::server
