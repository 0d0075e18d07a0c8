#pragma once

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>

#include "server/wire/socket.h"

// Only wire/ includes Boost, which is slow to compile.
namespace earful::server {

struct Socket::Native {
    boost::asio::io_context loop{1};
    boost::asio::ip::tcp::socket socket{loop};
};

}  // namespace earful::server
