#include "server/server.h"

#include <future>
#include <list>

#include "models/hub/hub_client.h"
#include "models/store/store.h"
#include "server/protocols/routes.h"
#include "server/routing.h"

namespace earful::server {
namespace {

using Protocol = void (*)(const Socket&, Service&);

void converse(std::unique_ptr<Socket> socket, Protocol protocol, Service& service) noexcept try {
    const Places::Hold place(service.metrics.connections);
    protocol(*socket, service);
    socket->linger();
} catch (const std::exception&) {
    return;  // The client has gone, or cannot be told.
}

/// Gives each connection a thread, and at the end waits for them all.
void accept_all(std::unique_ptr<Port> port, Protocol protocol, Service& service) {
    // Those past `most_connections` are there to be refused.
    constexpr std::size_t most_threads = most_connections * 5 / 4;
    std::list<std::future<void>> threads;
    for (bool is_last = false; !is_last;) {
        const bool is_draining = service.draining.requested();
        auto socket = port->accept(is_draining ? Patience() : wake_interval);
        is_last = is_draining && (!socket || threads.size() >= most_threads);
        threads.remove_if(
            [](const auto& one) { return one.wait_for(Patience()) == std::future_status::ready; });
        if (!socket || threads.size() >= most_threads) continue;
        try {
            threads.push_back(std::async(std::launch::async, converse, std::move(socket), protocol,
                                         std::ref(service)));
        } catch (const std::system_error&) {
            continue;  // Without a thread, the connection closes.
        }
    }
    port.reset();
}

/// These are small, and only some requests need them.
void fetch_extras(Observer& observer, const Cancellation& cancellation) {
    for (const Duty duty : {Duty::live_gate, Duty::speaker_turns, Duty::voice_prints}) try {
            if (!is_on_this_machine(*find_in_catalogue(default_for(duty))))
                pull_model(default_for(duty), observer, cancellation);
        } catch (const Error& error) {
            observer.warning(
                fmt::format("requests cannot use {}: {}", default_for(duty), error.cause()));
        }
}

}  // namespace

void serve(Engine& engine, const ServerOptions& options, Stops& stops, Observer& observer,
           const std::function<void(int, std::optional<int>)>& announce) {
    keep_downloads_to_this_thread();
    Service service(engine, options, stops.drain, stops.abort);
    Spool(0).add("");  // Better that this fails now than for every request.
    auto http = std::make_unique<Port>(options.host, options.port);
    auto wyoming = options.wyoming_port
                       ? std::make_unique<Port>(options.host, *options.wyoming_port)
                       : nullptr;
    announce(http->number(), wyoming ? std::optional(wyoming->number()) : std::nullopt);

    std::list<std::jthread> acceptors;
    try {
        acceptors.emplace_back(accept_all, std::move(http), serve_http, std::ref(service));
        if (wyoming)
            acceptors.emplace_back(accept_all, std::move(wyoming), serve_wyoming,
                                   std::ref(service));
        service.models.load(observer, stops.drain);
        fetch_extras(observer, stops.drain);
    } catch (const Cancelled&) {
        return;
    } catch (...) {
        stops.drain.request();
        throw;
    }
}

}  // namespace earful::server
