#include "audio/capture/device_producer.h"

#include <algorithm>
#include <chrono>
#include <mutex>

#include "audio/capture/port_audio.h"
#include "audio/capture/sound_server.h"
#include "audio/downmix.h"
#include "audio/live/device_clock.h"
#include "audio/resampler.h"
#include "support/error.h"
#include "support/platform/clocks.h"
#include "support/platform/system.h"

namespace earful {
namespace {

constexpr auto tick = std::chrono::milliseconds(10);
// Counted in ticks, so that a process that was suspended does not blame its device.
constexpr int ticks_until_stalled = 300;
constexpr int ticks_between_tries = 50;
/// Real microphones hiss. One that has given only zeros since it opened is muted.
constexpr Samples suspicious_silence = milliseconds(3000);
/// Less is the time between reading two clocks.
constexpr Samples shortest_sleep = milliseconds(200);

Samples read_clock(SystemClock clock) {
    return nanoseconds_on(clock) / (1'000'000'000 / sample_rate);
}

/// Since the machine started. Only the boot clock runs while it sleeps.
Samples time_asleep() {
    return read_clock(SystemClock::since_boot) - read_clock(SystemClock::awake);
}

/// The wall clock, counted from the first captured sample. For any thread.
class Timeline {
public:
    /// The first call sets the origin, `captured` ago.
    Samples now(Samples captured = 0) {
        std::call_once(started_, [&] { origin_ = read_clock(SystemClock::since_boot) - captured; });
        return read_clock(SystemClock::since_boot) - origin_;
    }

private:
    std::once_flag started_;
    Samples origin_ = 0;
};

class DeviceProducer final : public Producer {
public:
    DeviceProducer(DeviceChoice choice, std::shared_ptr<Timeline> timeline)
        : choice_(std::move(choice)),
          timeline_(std::move(timeline)),
          server_(SoundServer::connect()),
          uses_server_(server_ != nullptr) {
        if (const auto device = wanted_device()) {
            open(*device);
        } else if (choice_.kind() == DeviceKind::microphone) {
            fail("there is no microphone; connect one");
        } else if (on_windows) {
            fail("system audio can be recorded only on Linux; choose a microphone");
        } else {
            fail(
                "there is no system audio to record; it needs PulseAudio or PipeWire with an "
                "output");
        }
    }

    SourceInfo info() const override { return {device_.name, device_.kind, device_.rate}; }
    void stop() override { stop_.request(); }

    void run(Mailbox& mailbox) override {
        DeviceClock clock(mailbox);
        Samples slept = time_asleep();
        for (int ticks = 0; !stop_.requested(); ++ticks) {
            std::this_thread::sleep_for(tick);
            if (const Samples now = time_asleep(); now - slept > shortest_sleep) {
                slept = now;
                clock.pass(timeline_->now(), gap_reason::asleep);
            }
            if (stream_) {
                capture(clock, mailbox);
            } else {
                clock.pass(timeline_->now(), gap_reason::device_lost);
                if (ticks % ticks_between_tries == 0) try_to_reopen(mailbox);
            }
        }
        mailbox.close();
        stream_.reset();
        server_.reset();  // Or it would not hear that the stream has ended.
    }

private:
    std::optional<Device> wanted_device() {
        if (!uses_server_) return choice_.pick(port_audio_devices());
        if (!server_) server_ = SoundServer::connect();
        if (server_ && server_->poll()) return choice_.pick(server_->sources());
        server_.reset();
        return std::nullopt;
    }

    void open(const Device& device) {
        resampler_.emplace(device.rate);
        mixer_.emplace(device.channels, device.rate);
        stream_ = uses_server_ ? server_->record(device) : open_port_audio(device);
        device_ = device;
        seen_ = 0;
        idle_ticks_ = 0;
        zeros_ = 0;
        warned_of_muting_ = false;
    }

    void try_to_reopen(Mailbox& mailbox) {
        try {
            if (const auto device = wanted_device()) open(*device);
        } catch (const Error&) {
            return;  // A device that has just appeared may not be ready.
        }
        if (stream_) mailbox.post(Notice{"now listening to " + device_.description, false});
    }

    // A server moves a stream whose device is gone to any other, even a monitor. So audio is passed
    // on only a tick after it arrives, once the server has had its say.
    void capture(DeviceClock& clock, Mailbox& mailbox) {
        const bool server_lives = !server_ || server_->poll();
        const auto wanted = server_ ? choice_.pick(server_->sources()) : std::optional(device_);
        idle_ticks_ = seen_ == 0 ? idle_ticks_ + 1 : 0;
        if (!server_lives || !wanted || wanted->serial != device_.serial || !stream_->running() ||
            idle_ticks_ > ticks_until_stalled) {
            const bool replaced = server_lives && wanted && wanted->name != device_.name;
            const auto is_ours = [&](const Device& one) { return one.name == device_.name; };
            if (!replaced || std::ranges::none_of(server_->sources(), is_ours)) {
                mailbox.post(Notice{fmt::format("{} was lost{}", device_.description,
                                                replaced ? "" : "; waiting for it to return")});
            }
            clock.pass(timeline_->now(), gap_reason::device_lost);
            stream_.reset();
            if (!server_lives) server_.reset();
            if (replaced) try_to_reopen(mailbox);
            return;
        }

        SampleQueue& queue = stream_->queue();
        interleaved_.resize(seen_);
        queue.pop(interleaved_);
        seen_ = queue.size();
        mixer_->push(interleaved_, mono_);
        resampled_.clear();
        resampler_->push(mono_, resampled_);
        watch_for_muting(wanted->muted, mailbox);
        if (resampled_.empty()) return;

        const auto queued =
            static_cast<Samples>(seen_ / device_.channels) * sample_rate / device_.rate;
        const Samples end = timeline_->now(std::ssize(resampled_) + queued) - queued;
        if (queue.take_overruns() > 0) clock.note_overrun(end);
        clock.deliver(resampled_, end);
    }

    void watch_for_muting(bool muted, Mailbox& mailbox) {
        const bool silent = std::ranges::all_of(resampled_, [](float x) { return x == 0; });
        zeros_ = silent && zeros_ ? std::optional(*zeros_ + std::ssize(resampled_)) : std::nullopt;
        const bool dead = device_.kind == DeviceKind::microphone && zeros_ > suspicious_silence;
        if ((muted || dead) && !warned_of_muting_) {
            mailbox.post(Notice{
                fmt::format("{} {}; check its switch and the sound settings", device_.description,
                            muted ? "is muted" : "gives only silence, as if muted")});
        }
        warned_of_muting_ = muted || dead;
    }

    DeviceChoice choice_;
    std::shared_ptr<Timeline> timeline_;
    Cancellation stop_;
    std::unique_ptr<SoundServer> server_;
    bool uses_server_;  ///< Fixed: without its server, ALSA's default could be anything.
    Device device_;
    std::unique_ptr<CaptureStream> stream_;  ///< Null while the device is lost.
    std::optional<Downmixer> mixer_;
    std::optional<Resampler> resampler_;
    std::size_t seen_ = 0;  ///< What was in the queue at the last tick.
    int idle_ticks_ = 0;
    std::optional<Samples> zeros_;  ///< Nothing once there has been a signal.
    bool warned_of_muting_ = false;
    std::vector<float> interleaved_;
    std::vector<float> mono_;
    std::vector<float> resampled_;
};

}  // namespace

std::vector<std::unique_ptr<Producer>> open_devices(std::span<const DeviceChoice> choices) {
    const auto timeline = std::make_shared<Timeline>();
    std::vector<std::unique_ptr<Producer>> producers;
    for (const DeviceChoice& choice : choices) {
        producers.push_back(std::make_unique<DeviceProducer>(choice, timeline));
    }
    return producers;
}

}  // namespace earful
