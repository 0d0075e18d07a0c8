#pragma once

#include "server/service/metrics.h"
#include "server/service/models.h"
#include "server/service/options.h"
#include "server/service/overtaking.h"
#include "server/service/spool.h"
#include "server/wire/refusal.h"
#include "server/wire/socket.h"

namespace earful::server {

struct Outcome {
    Transcript transcript;
    std::vector<std::string> warnings;
};

/// How a job keeps in touch with its client.
struct Attendance {
    /// Called often. It throws Cancelled if the client has gone.
    std::function<void()> check;
    /// If set, it gets new text, which may be empty, and how much of the audio is done.
    std::function<void(const std::string& text, Samples done)> show{};
};

/// What all the protocols share. For any thread.
class Service {
public:
    /// The references must outlive this object. `drain` asks for no new work, and `abort` ends all.
    Service(Engine& engine, ServerOptions chosen, const Cancellation& drain,
            const Cancellation& abort)
        : options(std::move(chosen)),
          models(engine, options.models),
          draining(drain),
          aborting(abort),
          engine_(engine) {}

    std::uint64_t largest_upload() const {
        return static_cast<std::uint64_t>(options.largest_upload) << 20U;
    }
    /// Throws Refusal if the queue is full. A few places are kept for small requests.
    void admit(const Places::Hold& hold, bool is_small) const;
    /// For a client that is wanted for as long as its socket is open. That must outlive the result.
    Attendance attend(const Socket& socket, decltype(Attendance::show) show = {}) const;
    void wait_for_models(const Attendance& client) const;
    /// Throws Error or Cancelled.
    Outcome transcribe(const Spool& audio, const Wish& wish, const Attendance& client);

    const ServerOptions options;
    ServedModels models;
    Metrics metrics;
    const Cancellation& draining;
    const Cancellation& aborting;

private:
    /// Nothing unless it is short. Headers may lie, or say nothing, so it is decoded.
    std::optional<Samples> length_of_clip(const Spool& audio) const;

    Engine& engine_;
    Overtaking overtaking_;
};

/// What a client is told of the exception that is being handled. Rethrows Cancelled.
Refusal current_refusal();

}  // namespace earful::server
