#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <map>
#include <mutex>
#include <string>

#include "support/clock.h"

namespace earful::server {

/// A number of places, such as for connections. For any thread.
class Places {
public:
    /// Holds a place for as long as it lasts, whether or not one was free.
    class Hold {
    public:
        explicit Hold(Places& places) : places_(places), number_(++places.taken_) {}
        Hold(const Hold&) = delete;
        Hold& operator=(const Hold&) = delete;
        ~Hold() { --places_.taken_; }

        /// Throws Refusal if so many were taken already.
        void refuse_beyond(std::size_t most) const;

    private:
        Places& places_;
        std::size_t number_;
    };

    std::size_t taken() const { return taken_; }

private:
    std::atomic<std::size_t> taken_ = 0;
};

/// What the server is doing, and has done. For any thread.
class Metrics {
public:
    /// `route` is one of the server's own names, and never a client's text.
    void count(std::string_view route, int status, std::chrono::duration<double> time);
    /// In Prometheus's text format.
    std::string text(bool is_ready) const;

    Places connections;
    Places requests;
    Places live_sessions;
    std::atomic<Samples> audio = 0;

private:
    static constexpr std::array<double, 8> bounds{0.1, 0.3, 1,   3,
                                                  10,  30,  300, 3600};  ///< In seconds.

    struct Route {
        std::map<int, std::uint64_t> by_status;
        std::array<std::uint64_t, bounds.size()> within{};
        double seconds = 0;
    };

    mutable std::mutex mutex_;
    std::map<std::string, Route> routes_;
};

}  // namespace earful::server
