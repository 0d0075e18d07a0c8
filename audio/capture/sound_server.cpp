#include "audio/capture/sound_server.h"

#include <chrono>
#include <utility>

#include "audio/capture/pulse_library.h"
#include "support/error.h"

namespace earful {
namespace {

constexpr auto patience = std::chrono::seconds(2);
constexpr int poll_microseconds = 50'000;
constexpr pa_usec_t fragment_microseconds = 20'000;

std::string text_of(const char* text) {
    return text == nullptr ? "" : text;
}

class RecordStream final : public CaptureStream {
public:
    RecordStream(pa_context* context, const Device& source) : CaptureStream(source) {
        const pa_sample_spec format{PA_SAMPLE_FLOAT32NE, static_cast<std::uint32_t>(source.rate),
                                    static_cast<std::uint8_t>(source.channels)};
        pa_channel_map channels{format.channels, {}};  // Its own, so the server has nothing to mix.
        for (std::size_t i = 0; i < source.positions.size(); ++i)
            channels.map[i] = static_cast<pa_channel_position_t>(source.positions[i]);
        stream_ = pulse().pa_stream_new(context, "Transcription", &format, &channels);
        if (stream_ == nullptr) return;
        pulse().pa_stream_set_read_callback(stream_, on_audio, this);

        constexpr auto usual = static_cast<std::uint32_t>(-1);
        const auto fragment =
            static_cast<std::uint32_t>(pulse().pa_usec_to_bytes(fragment_microseconds, &format));
        const pa_buffer_attr buffer{usual, usual, usual, usual, fragment};
        pulse().pa_stream_connect_record(
            stream_, source.name.c_str(), &buffer,
            static_cast<pa_stream_flags_t>(PA_STREAM_DONT_MOVE | PA_STREAM_ADJUST_LATENCY |
                                           PA_STREAM_NO_REMAP_CHANNELS));
    }
    RecordStream(const RecordStream&) = delete;
    RecordStream& operator=(const RecordStream&) = delete;
    ~RecordStream() override {
        if (stream_ == nullptr) return;
        pulse().pa_stream_set_read_callback(stream_, nullptr, nullptr);
        pulse().pa_stream_disconnect(stream_);
        pulse().pa_stream_unref(stream_);
    }

    bool starting() const { return in_state(PA_STREAM_CREATING); }
    bool running() const override { return in_state(PA_STREAM_READY); }

private:
    bool in_state(pa_stream_state_t state) const {
        return stream_ != nullptr && pulse().pa_stream_get_state(stream_) == state;
    }

    static void on_audio(pa_stream* stream, std::size_t /*bytes*/, void* self) noexcept {
        SampleQueue& queue = static_cast<RecordStream*>(self)->queue();
        const void* data = nullptr;
        std::size_t bytes = 0;
        while (pulse().pa_stream_peek(stream, &data, &bytes) == 0 && bytes > 0) {
            if (data == nullptr) {
                queue.count_overrun();
            } else {
                queue.push({static_cast<const float*>(data), bytes / sizeof(float)});
            }
            pulse().pa_stream_drop(stream);
        }
    }

    pa_stream* stream_ = nullptr;
};

Device describe(const pa_source_info& info, const std::string& default_source,
                const std::string& default_sink) {
    const bool is_monitor = info.monitor_of_sink != PA_INVALID_INDEX;
    Device device;
    device.name = text_of(info.name);
    device.description = text_of(info.description);
    device.kind = is_monitor ? DeviceKind::system : DeviceKind::microphone;
    device.rate = static_cast<int>(info.sample_spec.rate);
    device.channels = info.sample_spec.channels;
    device.is_default = is_monitor ? text_of(info.monitor_of_sink_name) == default_sink
                                   : device.name == default_source;
    device.muted = info.mute != 0 || pulse().pa_cvolume_max(&info.volume) == PA_VOLUME_MUTED;
    device.positions.assign(info.channel_map.map, info.channel_map.map + info.channel_map.channels);
    device.serial = info.index;
    device.master = text_of(pulse().pa_proplist_gets(info.proplist, PA_PROP_DEVICE_MASTER_DEVICE));
    return device;
}

}  // namespace

SoundServer::SoundServer()
    : loop_(pulse().pa_mainloop_new()),
      context_(loop_ == nullptr
                   ? nullptr
                   : pulse().pa_context_new(pulse().pa_mainloop_get_api(loop_), "Earful")) {}

SoundServer::~SoundServer() {
    if (context_ != nullptr) {
        pulse().pa_context_disconnect(context_);
        pulse().pa_context_unref(context_);
    }
    if (loop_ != nullptr) pulse().pa_mainloop_free(loop_);
}

std::unique_ptr<SoundServer> SoundServer::connect() {
    if (!has_pulse()) return nullptr;
    std::unique_ptr<SoundServer> server(new SoundServer);
    pa_context* context = server->context_;
    if (context == nullptr ||
        pulse().pa_context_connect(context, nullptr, PA_CONTEXT_NOAUTOSPAWN, nullptr) < 0 ||
        !server->wait_until(
            [&] { return pulse().pa_context_get_state(context) == PA_CONTEXT_READY; })) {
        return nullptr;
    }
    pulse().pa_context_set_subscribe_callback(
        context,
        [](pa_context*, pa_subscription_event_type_t, std::uint32_t, void* self) {
            static_cast<SoundServer*>(self)->stale_ = true;
        },
        server.get());
    const auto topics = static_cast<pa_subscription_mask_t>(PA_SUBSCRIPTION_MASK_SOURCE |
                                                            PA_SUBSCRIPTION_MASK_SERVER);
    if (!server->complete(pulse().pa_context_subscribe(context, topics, nullptr, nullptr)) ||
        !server->poll()) {
        return nullptr;
    }
    return server;
}

bool SoundServer::connected() const {
    return PA_CONTEXT_IS_GOOD(pulse().pa_context_get_state(context_)) != 0;
}

bool SoundServer::poll() {
    while (pulse().pa_mainloop_iterate(loop_, 0, nullptr) > 0) {
    }
    return connected() && (!std::exchange(stale_, false) || refresh());
}

bool SoundServer::wait_until(const std::function<bool()>& done) {
    const auto deadline = std::chrono::steady_clock::now() + patience;
    while (!done()) {
        if (!connected() || std::chrono::steady_clock::now() > deadline ||
            pulse().pa_mainloop_prepare(loop_, poll_microseconds) < 0 ||
            pulse().pa_mainloop_poll(loop_) < 0 || pulse().pa_mainloop_dispatch(loop_) < 0) {
            return false;
        }
    }
    return true;
}

bool SoundServer::complete(pa_operation* operation) {
    if (operation == nullptr) return false;
    const bool done =
        wait_until([&] { return pulse().pa_operation_get_state(operation) == PA_OPERATION_DONE; });
    if (!done) pulse().pa_operation_cancel(operation);
    pulse().pa_operation_unref(operation);
    return done;
}

bool SoundServer::refresh() {
    const auto on_server = [](pa_context*, const pa_server_info* info, void* erased) {
        if (info == nullptr) return;
        auto& self = *static_cast<SoundServer*>(erased);
        self.default_source_ = text_of(info->default_source_name);
        self.default_sink_ = text_of(info->default_sink_name);
    };
    const auto on_source = [](pa_context*, const pa_source_info* info, int, void* erased) {
        if (info == nullptr) return;
        auto& self = *static_cast<SoundServer*>(erased);
        self.sources_.push_back(describe(*info, self.default_source_, self.default_sink_));
    };
    sources_.clear();
    return complete(pulse().pa_context_get_server_info(context_, on_server, this)) &&
           complete(pulse().pa_context_get_source_info_list(context_, on_source, this));
}

std::unique_ptr<CaptureStream> SoundServer::record(const Device& source) {
    auto stream = std::make_unique<RecordStream>(context_, source);
    if (!wait_until([&] { return !stream->starting(); }) || !stream->running()) {
        fail({Remedy::browse(Option::device)}, "cannot record from {}: {}", source.description,
             pulse().pa_strerror(pulse().pa_context_errno(context_)));
    }
    return stream;
}

}  // namespace earful
