#include "audio/capture/port_audio.h"

#include <portaudio.h>
#ifndef _WIN32
#include <pa_linux_alsa.h>
#endif

#include <mutex>

#include "support/error.h"

namespace earful {
namespace {

// Periods of 20 ms, in a buffer that rides out a busy machine.
[[maybe_unused]] constexpr int periods = 10;
constexpr double buffer_seconds = 0.18;

/// Neither PortAudio's nor ALSA's set-up is safe from two threads.
std::recursive_mutex& library_mutex() {
    static std::recursive_mutex mutex;
    return mutex;
}

void check(PaError status, std::string_view action) {
    if (status >= 0) return;
    fail({Remedy::browse(Option::device)}, "cannot {}: {}; check that no other program holds it",
         action, Pa_GetErrorText(status));
}

/// Keeps PortAudio started.
class Library {
public:
    Library() {
        const std::scoped_lock lock(library_mutex());
#ifndef _WIN32
        PaAlsa_SetNumPeriods(periods);
#endif
        const PaError status = Pa_Initialize();
        if (status == paHostApiNotFound)
            fail(
                "no sound server answers, and ALSA's library is missing; start PulseAudio or "
                "PipeWire, and install libpulse0");
        check(status, "start the sound system");
    }
    Library(const Library&) = delete;
    Library& operator=(const Library&) = delete;
    ~Library() {
        const std::scoped_lock lock(library_mutex());
        Pa_Terminate();
    }
};

/// Closes its stream, which waits for the callbacks. So it must be its owner's last member.
struct StreamHandle {
    Library library;
    PaStream* stream = nullptr;

    ~StreamHandle() {
        const std::scoped_lock lock(library_mutex());
        if (stream != nullptr) Pa_CloseStream(stream);
    }
};

Device describe(PaDeviceIndex index) {
    const PaDeviceInfo& info = *Pa_GetDeviceInfo(index);
    Device device;
    device.description = info.name;
    // A card's number, as in "USB Audio (hw:1,0)", changes when it is plugged in again.
    const auto address = device.description.rfind(" (hw:");
    device.name = device.description.substr(0, address);
    device.rate = static_cast<int>(info.defaultSampleRate);
    // A plug-in offers any number of channels, and makes them up from the ones that there are.
    const bool is_hardware = address != std::string::npos;
    device.channels = static_cast<std::size_t>(is_hardware ? info.maxInputChannels
                                                           : std::min(info.maxInputChannels, 2));
    device.is_default = index == Pa_GetDefaultInputDevice();
    return device;
}

class Stream final : public CaptureStream {
public:
    explicit Stream(const Device& device) : CaptureStream(device), device_(device) {}

    void start(PaDeviceIndex index) {
        const PaStreamParameters input{index, static_cast<int>(device_.channels), paFloat32,
                                       buffer_seconds, nullptr};
        const std::string action = "record from " + device_.description;
        check(Pa_OpenStream(&handle_.stream, &input, nullptr, device_.rate,
                            paFramesPerBufferUnspecified, paNoFlag, on_audio, this),
              action);
        check(Pa_SetStreamFinishedCallback(
                  handle_.stream, [](void* self) { static_cast<Stream*>(self)->finished_ = true; }),
              action);
        check(Pa_StartStream(handle_.stream), action);
    }

    bool running() const override { return !finished_; }

private:
    static int on_audio(const void* input, void* /*output*/, unsigned long frames,
                        const PaStreamCallbackTimeInfo* /*time*/, PaStreamCallbackFlags flags,
                        void* erased) noexcept {
        auto& self = *static_cast<Stream*>(erased);
        if ((flags & paInputOverflow) != 0) self.queue().count_overrun();
        if (input != nullptr) {
            self.queue().push({static_cast<const float*>(input), frames * self.device_.channels});
        }
        return paContinue;
    }

    Device device_;
    std::atomic<bool> finished_{false};
    StreamHandle handle_;
};

class Output final : public OutputStream {
public:
    void start() {
        const PaStreamParameters output{Pa_GetDefaultOutputDevice(), 1, paFloat32, buffer_seconds,
                                        nullptr};
        if (output.device == paNoDevice)
            fail("there is nothing to play sound on; connect loudspeakers or headphones");
        check(Pa_OpenStream(&handle_.stream, nullptr, &output, sample_rate,
                            paFramesPerBufferUnspecified, paNoFlag, nullptr, nullptr),
              action);
        check(Pa_StartStream(handle_.stream), action);
    }

    void write(std::span<const float> samples) override {
        const PaError status = Pa_WriteStream(handle_.stream, samples.data(),
                                              static_cast<unsigned long>(samples.size()));
        if (status != paOutputUnderflowed) check(status, action);
    }
    Samples latency() const override {
        return std::llround(Pa_GetStreamInfo(handle_.stream)->outputLatency * sample_rate);
    }

private:
    static constexpr const char* action = "play sound";

    StreamHandle handle_;
};

}  // namespace

std::unique_ptr<OutputStream> open_port_audio_output() {
    const std::scoped_lock lock(library_mutex());
    auto output = std::make_unique<Output>();
    output->start();
    return output;
}

std::vector<Device> port_audio_devices() {
    const std::scoped_lock lock(library_mutex());
    const Library library;
    std::vector<Device> devices;
    for (PaDeviceIndex index = 0; index < Pa_GetDeviceCount(); ++index) {
        if (Device device = describe(index); device.channels > 0)
            devices.push_back(std::move(device));
    }
    return devices;
}

std::unique_ptr<CaptureStream> open_port_audio(const Device& device) {
    const std::scoped_lock lock(library_mutex());
    auto stream = std::make_unique<Stream>(device);
    for (PaDeviceIndex index = 0; index < Pa_GetDeviceCount(); ++index) {
        if (describe(index).description != device.description) continue;
        stream->start(index);
        return stream;
    }
    fail({Remedy::browse(Option::device)}, "{} is gone", device.description);
}

}  // namespace earful
