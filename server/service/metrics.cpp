#include "server/service/metrics.h"

#include "server/wire/refusal.h"

namespace earful::server {

void Places::Hold::refuse_beyond(std::size_t most) const {
    if (number_ > most)
        throw Refusal(429, "the server has as much work as it takes; try again shortly",
                      "rate_limit_exceeded");
}

void Metrics::count(std::string_view route, int status, std::chrono::duration<double> time) {
    const std::scoped_lock lock(mutex_);
    Route& own = routes_[std::string(route)];
    ++own.by_status[status];
    own.seconds += time.count();
    for (std::size_t i = 0; i < bounds.size(); ++i)
        own.within.at(i) += time.count() <= bounds.at(i) ? 1 : 0;
}

std::string Metrics::text(bool is_ready) const {
    const auto heading = [](const char* name, const char* type, const char* help) {
        return fmt::format("# HELP earful_{0} {2}\n# TYPE earful_{0} {1}\n", name, type, help);
    };
    const auto single = [&](const char* name, const char* type, const char* help, auto value) {
        return fmt::format("{}earful_{} {}\n", heading(name, type, help), name, value);
    };
    std::string totals = heading("requests_total", "counter",
                                 "Requests that have ended. 499 is a client that left.");
    std::string times =
        heading("request_seconds", "histogram", "From a request's first byte to its end.");
    const std::scoped_lock lock(mutex_);
    for (const auto& [name, route] : routes_) {
        const std::string label = fmt::format(R"(route="{}")", name);
        std::uint64_t all = 0;
        for (const auto& [status, count] : route.by_status) {
            totals +=
                fmt::format("earful_requests_total{{{},status=\"{}\"}} {}\n", label, status, count);
            all += count;
        }
        for (std::size_t i = 0; i < bounds.size(); ++i)
            times += fmt::format("earful_request_seconds_bucket{{{},le=\"{}\"}} {}\n", label,
                                 bounds.at(i), route.within.at(i));
        times += fmt::format(
            "earful_request_seconds_bucket{{{0},le=\"+Inf\"}} {1}\n"
            "earful_request_seconds_sum{{{0}}} {2}\nearful_request_seconds_count{{{0}}} {1}\n",
            label, all, route.seconds);
    }
    return single("ready", "gauge", "1 once the models are loaded.", is_ready ? 1 : 0) +
           single("connections", "gauge", "Open connections.", connections.taken()) +
           single("requests_in_progress", "gauge", "Requests that upload, wait or run.",
                  requests.taken()) +
           single("live_sessions", "gauge", "Open Realtime sessions.", live_sessions.taken()) +
           single("audio_seconds_total", "counter", "Audio that has been transcribed.",
                  to_seconds(audio)) +
           totals + times;
}

}  // namespace earful::server
