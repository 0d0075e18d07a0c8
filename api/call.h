#pragma once

#include <earful/audio.h>

#include "audio/audio_reader.h"
#include "conversions.h"

namespace earful::api {

/// One call of the library: it relays to the caller's `Watch`, which must outlive it.
class Call final : public Observer {
public:
    /// `warning` serves if the watch has none.
    explicit Call(const v1::Watch& watch, const v1::Warning& warning = {})
        : watch_(watch),
          warning_(watch.warning ? watch.warning : warning),
          on_stop_(watch.stop, [this] { cancellation_.request(); }) {}

    const Cancellation& cancellation() const { return cancellation_; }

    /// The reader must not outlive this object. Both throw Error.
    std::unique_ptr<AudioReader> open(const v1::Audio& audio, Observer& of_damage);
    /// For work that takes no part of a recording, and whose result cannot show damage.
    std::unique_ptr<AudioReader> open_whole(const v1::Audio& audio);

    /// Throws Cancelled.
    void report(Samples done) const;

    void warning(std::string_view message) override;
    void download_progress(std::string_view file, std::uint64_t received,
                           std::uint64_t total) override;

private:
    const v1::Watch& watch_;
    v1::Warning warning_;
    Cancellation cancellation_;
    std::stop_callback<std::function<void()>> on_stop_;
};

}  // namespace earful::api
