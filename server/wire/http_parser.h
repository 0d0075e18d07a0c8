#pragma once

#include <boost/beast/http/buffer_body.hpp>
#include <boost/beast/http/parser.hpp>

#include "server/wire/http.h"
#include "server/wire/native_socket.h"

namespace earful::server {

struct Exchange::Parser : boost::beast::http::request_parser<boost::beast::http::buffer_body> {};

}  // namespace earful::server
