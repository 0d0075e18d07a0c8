#include "app/cli/commands.h"
#include "app/cli/stop_signals.h"
#include "server/server.h"
#include "server/wire/socket.h"
#include "support/pattern.h"
#include "support/platform/terminal.h"
#include "support/text.h"
#include "support/text_file.h"

namespace earful::cli {
namespace {

std::string key_in_file(const std::string& path) {
    static const Pattern plain(R"(\A[!-~]++\z)");
    std::string key = valid_utf8(trim(read_text_file(path, 4096)));
    if (!plain.is_in(key))
        fail<UsageError>(
            "{} does not hold one key, in ASCII without spaces; make one with `openssl rand -hex "
            "24`",
            path);
    return key;
}

server::ServerOptions server_options(const ServeCommand& command) {
    static const Pattern origin(R"(\Ahttps?://[^/\s*]++\z)");
    server::ServerOptions options = command.server;
    if (options.host == "localhost") options.host = "127.0.0.1";
    if (!server::is_ip_address(options.host))
        fail<UsageError>("--host {} is not an IP address; give one, or 0.0.0.0 for all",
                         options.host);
    if (!command.key_file.empty()) options.key = key_in_file(command.key_file);
    const bool is_local = server::is_loopback(options.host);
    if (!is_local && options.key.empty())
        fail<UsageError>("other machines could reach {}, so it needs a key; give --api-key-file",
                         options.host);
    if (!is_local && options.wyoming_port && options.keyless_peers.empty())
        fail<UsageError>(
            "Wyoming carries no key; give --allow-peer with the address of Home Assistant");
    for (const std::string& peer : options.keyless_peers)
        server::is_in_network(options.host, peer);  // It checks them.
    for (const std::string& one : options.origins) {
        if (!origin.is_in(valid_utf8(one)))
            fail<UsageError>(
                "--allow-origin {} is not an origin; give one such as https://example.org, with no "
                "path",
                one);
    }
    return options;
}

}  // namespace

ExitStatus run(const ServeCommand& command, const Invocation& context) {
    const server::ServerOptions options = server_options(command);
    stop_on_signals();
    const std::string host =
        options.host.find(':') == std::string::npos ? options.host : '[' + options.host + ']';
    const auto announce = [&](int port, std::optional<int> wyoming) {
        write_or_drop(standard_error,
                      fmt::format("Listening on http://{}:{}\n", host, port) +
                          (wyoming ? fmt::format("Wyoming on tcp://{}:{}\n", host, *wyoming) : ""));
    };
    Engine engine(command.compute.precision, command.compute.threads);
    server::serve(engine, options, stops(), context.console, announce);
    return stops().abort.requested() ? interrupted : done;
}

}  // namespace earful::cli
