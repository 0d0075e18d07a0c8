#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "audio/live/device.h"

struct pa_context;
struct pa_mainloop;
struct pa_operation;

namespace earful {

/// A connection to PulseAudio, or to PipeWire in its place. One thread at a time; no call waits for
/// more than two seconds.
class SoundServer {
public:
    /// Null if no server answers.
    static std::unique_ptr<SoundServer> connect();
    SoundServer(const SoundServer&) = delete;
    SoundServer& operator=(const SoundServer&) = delete;
    ~SoundServer();

    /// Takes the server's news, and feeds any stream from `record`. False once the server is gone.
    bool poll();
    /// As of the last `poll`.
    const std::vector<Device>& sources() const { return sources_; }

    /// The stream ends with its source, and is never moved to another. It must not outlive this
    /// object. Throws Error.
    std::unique_ptr<CaptureStream> record(const Device& source);

private:
    SoundServer();

    bool connected() const;
    bool wait_until(const std::function<bool()>& done);
    /// Takes over `operation`.
    bool complete(pa_operation* operation);
    bool refresh();

    pa_mainloop* loop_;
    pa_context* context_;
    bool stale_ = true;
    std::string default_source_;
    std::string default_sink_;
    std::vector<Device> sources_;
};

}  // namespace earful
