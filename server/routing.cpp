#include "server/routing.h"

#include <algorithm>
#include <array>

#include "server/protocols/bodies.h"
#include "server/protocols/routes.h"
#include "server/service/guard.h"

namespace earful::server {
namespace {

using std::chrono::steady_clock;

enum class ErrorShape : std::uint8_t {
    openai,
    whisper_cpp,
    empty,  ///< Bazarr would save any body as the subtitles.
};

struct Route {
    std::string_view method;
    std::string_view path;
    void (*serve)(Exchange&, Service&) = nullptr;
    Access access = Access::keyed;
    ErrorShape errors = ErrorShape::openai;
};

constexpr Route no_route{"", "other"};
constexpr std::array<Route, 13> routes{{
    {"POST", "/v1/audio/transcriptions", serve_transcription},
    {"POST", "/v1/audio/translations", serve_translation},
    {"GET", "/v1/models", serve_models},
    {"GET", "/v1/realtime", serve_realtime},
    {"POST", "/inference", serve_inference, Access::keyed, ErrorShape::whisper_cpp},
    {"POST", "/asr", serve_asr, Access::keyed_or_listed, ErrorShape::empty},
    {"POST", "/detect-language", serve_language_detection, Access::keyed_or_listed},
    {"POST", "/export", serve_export},
    {"GET", "/", serve_page, Access::open},
    {"GET", "/page.js", serve_page, Access::open},
    {"GET", "/recorder.js", serve_page, Access::open},
    {"GET", "/health", serve_health, Access::open},
    {"GET", "/metrics", serve_metrics},
}};

const Route& route_for(std::string_view path) {
    if (path.starts_with("/v1/models/")) path = "/v1/models";
    const auto* found = std::ranges::find(routes, path, &Route::path);
    return found == routes.end() ? no_route : *found;
}

void dispatch(Exchange& exchange, const Route& route, Service& service) {
    const std::size_t connections = service.metrics.connections.taken();
    if (service.draining.requested() || connections > most_connections / 2)
        exchange.close_afterwards();
    const bool is_preflight = exchange.method() == "OPTIONS";
    check_access(exchange, is_preflight ? Access::open : route.access, service.options);
    if (route.serve == nullptr)
        refuse(404,
               "there is no such route; OpenAI's are under /v1, as in /v1/audio/transcriptions");
    if (is_preflight)
        return exchange.respond({200,
                                 "text/plain",
                                 "",
                                 {{"Access-Control-Allow-Methods", std::string(route.method)},
                                  {"Access-Control-Allow-Headers",
                                   exchange.header("access-control-request-headers")}}});
    if ((exchange.method() == "HEAD" ? "GET" : exchange.method()) != route.method) {
        exchange.add_header("Allow", std::string(route.method));
        refuse(405, "this route takes only {}; use that", route.method);
    }
    if (connections > most_connections && route.serve != serve_health &&
        route.serve != serve_metrics)
        refuse(503, "the server has as many connections as it takes; try again shortly");
    route.serve(exchange, service);
}

void explain(Exchange& exchange, const Refusal& refusal, ErrorShape shape) {
    constexpr int switched_protocols = 101;
    Json body =
        shape == ErrorShape::whisper_cpp ? Json{{"error", refusal.what()}} : error_body(refusal);
    if (exchange.status() == switched_protocols) return;
    if (exchange.status() != 0) {
        body["type"] = "error";
        return exchange.stream(as_event(body));
    }
    Response response{refusal.status(), "application/json",
                      shape == ErrorShape::empty ? "" : json_text(body)};
    if (shape == ErrorShape::empty)
        response.headers.emplace_back("Earful-Error", refusal.cause().substr(0, 500));
    if (response.status == 401) response.headers.emplace_back("WWW-Authenticate", "Bearer");
    // Unless it is told not to, OpenAI's client uploads again after any failure of the server.
    const bool may_pass = response.status == 429 || response.status == 503;
    if (may_pass) response.headers.emplace_back("Retry-After", "2");
    if (!may_pass && response.status >= 500)
        response.headers.emplace_back("X-Should-Retry", "false");
    exchange.respond(response);
}

/// Returns whether the connection stays open.
bool serve_one(const Socket& socket, std::string& unread, Service& service) {
    constexpr int client_left = 499;
    const auto began = steady_clock::now();
    Exchange exchange(socket, unread, service.aborting);
    const Route* route = &no_route;
    const auto count = [&](int status) {
        service.metrics.count(route->path, status, steady_clock::now() - began);
    };
    try {
        exchange.read_head();
        route = &route_for(exchange.path());
        dispatch(exchange, *route, service);
        count(exchange.status());
    } catch (const Cancelled&) {
        count(route->serve == serve_realtime ? exchange.status() : client_left);
        throw;
    } catch (...) {
        const Refusal refusal = current_refusal();
        count(refusal.status());
        explain(exchange, refusal, route->errors);
    }
    return exchange.allows_another();
}

}  // namespace

void serve_http(const Socket& socket, Service& service) {
    std::string unread;
    // A new connection's request may be on its way when the server begins to stop.
    for (Patience least{1000};; least = {}) {
        for (const auto idle_from = steady_clock::now();
             unread.empty() && !socket.receive(unread, wake_interval);) {
            const auto idle = steady_clock::now() - idle_from;
            const bool is_unwanted = service.draining.requested() ||
                                     service.metrics.connections.taken() > most_connections;
            if (idle > (is_unwanted ? least : longest_stall)) return;
        }
        if (!serve_one(socket, unread, service)) return;
    }
}

}  // namespace earful::server
