#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "audio/libav.h"

namespace earful {

/// Compresses audio with one of FFmpeg's encoders. Every call throws Error if that fails.
class AudioEncoder {
public:
    struct Settings {
        const char* codec = nullptr;                  ///< As FFmpeg names it.
        AVSampleFormat samples = AV_SAMPLE_FMT_FLTP;  ///< Floats, or interleaved 32-bit integers.
        int rate = 0;
        int channels = 1;
        int bits_a_second = 0;
    };
    using Sink = std::function<void(AVPacket&)>;

    /// Null if FFmpeg lacks the encoder, or that cannot take such audio.
    static std::unique_ptr<AudioEncoder> open(const Settings& settings);

    /// Its packets' times count samples.
    const AVCodecContext& codec() const { return *codec_; }
    void push(std::span<const float> interleaved, const Sink& sink);
    void finish(const Sink& sink);

private:
    AudioEncoder() = default;

    void encode(std::span<const float> interleaved, const Sink& sink);
    void send(const AVFrame* frame, const Sink& sink);

    Owned<AVCodecContext, avcodec_free_context> codec_;
    Owned<AVPacket, av_packet_free> packet_{allocated(av_packet_alloc())};
    std::size_t channels_ = 0;
    std::vector<float> waiting_;
    std::int64_t done_ = 0;
};

}  // namespace earful
