#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

// TCP, for one thread a connection. No call waits without a limit.
namespace earful::server {

using Patience = std::chrono::milliseconds;

/// How long a client may send nothing, or take nothing, in the middle of a message.
inline constexpr Patience longest_stall{30'000};
/// How often a thread that waits looks whether it should stop.
inline constexpr Patience wake_interval{100};

/// Calls throw Cancelled once the other end has gone.
class Socket {
public:
    struct Native;

    explicit Socket(std::unique_ptr<Native> native);
    Socket(const Socket&) = delete;
    Socket& operator=(const Socket&) = delete;
    ~Socket();

    /// The address of the other end.
    const std::string& peer() const { return peer_; }
    Native& native() const { return *native_; }

    /// Appends what has come. Returns false if nothing did within `patience`.
    bool receive(std::string& bytes, Patience patience) const;
    void send(std::string_view bytes) const;
    bool has_hung_up() const;
    /// Ends the sending, and discards what still comes for a while. Closing at once would reset the
    /// connection, and the client might never read the answer.
    void linger() const noexcept;

private:
    std::unique_ptr<Native> native_;
    std::string peer_;
};

class Port {
public:
    /// `host` is an IP address; 127.0.0.1 includes ::1. A `number` of zero takes any that is free.
    /// Throws Error.
    Port(const std::string& host, int number);
    Port(const Port&) = delete;
    Port& operator=(const Port&) = delete;
    ~Port();

    int number() const;
    /// Null if nobody came within `patience`.
    std::unique_ptr<Socket> accept(Patience patience) const;

private:
    struct Acceptors;
    std::unique_ptr<Acceptors> acceptors_;
};

bool is_ip_address(const std::string& text);
bool is_loopback(const std::string& address);
/// `network` is an address, or a range such as 192.168.1.0/24. Throws UsageError if it is neither.
bool is_in_network(const std::string& address, const std::string& network);

}  // namespace earful::server
