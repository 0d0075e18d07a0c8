#include "audio/decoder.h"

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
}

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "audio/byte_input.h"
#include "support/error.h"

namespace earful {
namespace {

template <class T, void (*release)(T**)>
struct Releaser {
    void operator()(T* object) const { release(&object); }
};
template <class T, void (*release)(T**)>
using Owned = std::unique_ptr<T, Releaser<T, release>>;

template <class T>
T* allocated(T* object) {
    if (object == nullptr) throw std::bad_alloc();
    return object;
}

std::size_t channels_of(const AVFrame& frame) {
#if LIBAVUTIL_VERSION_INT >= AV_VERSION_INT(57, 28, 100)
    return static_cast<std::size_t>(frame.ch_layout.nb_channels);
#else
    return static_cast<std::size_t>(frame.channels);
#endif
}

template <class Sample>
void interleave(const AVFrame& frame, float zero, float full_scale, std::vector<float>& output) {
    const bool planar = av_sample_fmt_is_planar(static_cast<AVSampleFormat>(frame.format)) != 0;
    const std::size_t planes = planar ? channels_of(frame) : 1;
    output.resize(static_cast<std::size_t>(frame.nb_samples) * channels_of(frame));
    for (std::size_t plane = 0; plane < planes; ++plane) {
        const auto* samples = reinterpret_cast<const Sample*>(frame.extended_data[plane]);
        for (std::size_t i = 0, count = output.size() / planes; i < count; ++i) {
            output[i * planes + plane] = (static_cast<float>(samples[i]) - zero) / full_scale;
        }
    }
}

void to_interleaved_floats(const AVFrame& frame, std::vector<float>& output) {
    switch (av_get_packed_sample_fmt(static_cast<AVSampleFormat>(frame.format))) {
        case AV_SAMPLE_FMT_U8:
            return interleave<std::uint8_t>(frame, 0x1p7F, 0x1p7F, output);
        case AV_SAMPLE_FMT_S16:
            return interleave<std::int16_t>(frame, 0, 0x1p15F, output);
        case AV_SAMPLE_FMT_S32:
            return interleave<std::int32_t>(frame, 0, 0x1p31F, output);
        case AV_SAMPLE_FMT_S64:
            return interleave<std::int64_t>(frame, 0, 0x1p63F, output);
        case AV_SAMPLE_FMT_FLT:
            return interleave<float>(frame, 0, 1, output);
        case AV_SAMPLE_FMT_DBL:
            return interleave<double>(frame, 0, 1, output);
        default:
            fail("FFmpeg gave an unknown sample format; convert the file to WAV or FLAC");
    }
}

}  // namespace

struct AudioDecoder::State {
    State(const std::string& path, const Cancellation& cancellation) : input(path, cancellation) {}

    void open_container(const DecoderOptions& options);
    void open_codec();
    /// Gives the codec its next packet, or tells it that there are no more.
    void feed_codec();
    /// Moves the clock past `frame`, and returns the hole that lay before it.
    Samples advance_clock();

    ByteInput input;
    Owned<AVFormatContext, avformat_close_input> container;
    Owned<AVCodecContext, avcodec_free_context> codec;
    Owned<AVPacket, av_packet_free> packet{allocated(av_packet_alloc())};
    Owned<AVFrame, av_frame_free> frame{allocated(av_frame_alloc())};
    int track = -1;
    bool draining = false;
    bool damaged = false;
    double clock = 0;  ///< Where the audio so far ends, in the container's seconds.
    std::vector<float> samples;
};

void AudioDecoder::State::open_container(const DecoderOptions& options) {
    AVFormatContext* context = allocated(avformat_alloc_context());
    context->pb = input.context();
    // Playlists and the like name other files and addresses. Allowing no protocol refuses them all.
    context->protocol_whitelist = allocated(av_strdup("none"));
    if (options.prompt && !input.seekable()) {
        context->max_analyze_duration = AV_TIME_BASE / 10;
        context->max_probe_packets = 1;
    }
    AVDictionary* settings = nullptr;
    if (options.raw) {
        av_dict_set_int(&settings, "sample_rate", options.raw->rate, 0);
        // The first is FFmpeg's name from 5.1 on, and the second before.
        av_dict_set(&settings, "ch_layout", fmt::format("{}C", options.raw->channels).c_str(), 0);
        if (LIBAVFORMAT_VERSION_MAJOR < 59)
            av_dict_set_int(&settings, "channels", options.raw->channels, 0);
    }
    auto* kind = options.raw ? av_find_input_format(options.raw->encoding.c_str()) : nullptr;
    const int status = avformat_open_input(&context, input.name().c_str(), kind, &settings);
    av_dict_free(&settings);
    container.reset(context);
    const bool recognised = status >= 0 && avformat_find_stream_info(context, nullptr) >= 0;
    input.rethrow_failure();
    if (!input.gave_bytes()) fail("{} is empty; give a recording that holds audio", input.name());
    if (!recognised) {
        fail("{} is not audio or video that FFmpeg can read; {}", input.name(),
             options.prompt ? "for samples with no header, give --raw" : "check that it plays");
    }
    if (context->start_time != AV_NOPTS_VALUE)
        clock = static_cast<double>(context->start_time) / AV_TIME_BASE;
}

void AudioDecoder::State::open_codec() {
    track = av_find_best_stream(container.get(), AVMEDIA_TYPE_AUDIO, -1, -1, nullptr, 0);
    if (track < 0) fail("{} has no audio track; give a recording with sound", input.name());
    for (unsigned i = 0; i < container->nb_streams; ++i) {
        if (static_cast<int>(i) != track) container->streams[i]->discard = AVDISCARD_ALL;
    }
    const AVStream& stream = *container->streams[track];
    const AVCodec* kind = avcodec_find_decoder(stream.codecpar->codec_id);
    codec.reset(allocated(avcodec_alloc_context3(kind)));
    codec->pkt_timebase = stream.time_base;  // Lets the codec trim its priming samples.
    if (kind == nullptr || avcodec_parameters_to_context(codec.get(), stream.codecpar) < 0 ||
        avcodec_open2(codec.get(), kind, nullptr) < 0) {
        fail("FFmpeg cannot decode the audio ({}) in {}; convert it to WAV or FLAC",
             avcodec_get_name(stream.codecpar->codec_id), input.name());
    }
}

void AudioDecoder::State::feed_codec() {
    int status = 0;
    do {
        av_packet_unref(packet.get());
        status = av_read_frame(container.get(), packet.get());
        input.rethrow_failure();
    } while (status >= 0 && packet->stream_index != track);

    draining = status < 0;
    if (draining && status != AVERROR_EOF) damaged = true;
    if (!draining && packet->size == 0) return;  // The codec would take it for the end.
    if (avcodec_send_packet(codec.get(), draining ? nullptr : packet.get()) < 0) damaged = true;
}

Samples AudioDecoder::State::advance_clock() {
    constexpr double jitter = 0.1;
    // Broadcast and chained streams restart their clocks, so a long jump there is not a silence.
    const double longest_hole = (container->iformat->flags & AVFMT_TS_DISCONT) != 0 ? 60 : 6 * 3600;
    double hole = 0;
    if (frame->best_effort_timestamp != AV_NOPTS_VALUE) {
        const double stated =
            static_cast<double>(frame->best_effort_timestamp) * av_q2d(codec->pkt_timebase);
        if (std::abs(stated - clock) > jitter) hole = stated - std::exchange(clock, stated);
    }
    clock += static_cast<double>(frame->nb_samples) / std::max(1, frame->sample_rate);
    return hole > 0 && hole <= longest_hole ? std::llround(hole * sample_rate) : 0;
}

AudioDecoder::AudioDecoder(const std::string& path, const Cancellation& cancellation,
                           const DecoderOptions& options)
    : state_(std::make_unique<State>(path, cancellation)) {
    av_log_set_level(AV_LOG_QUIET);
    state_->open_container(options);
    state_->open_codec();
}

AudioDecoder::~AudioDecoder() = default;

std::optional<AudioBlock> AudioDecoder::next() {
    for (;;) {
        const int status = avcodec_receive_frame(state_->codec.get(), state_->frame.get());
        if (status >= 0) {
            const AVFrame& frame = *state_->frame;
            if (frame.nb_samples == 0 || channels_of(frame) == 0) continue;
            to_interleaved_floats(frame, state_->samples);
            return AudioBlock{state_->samples, channels_of(frame), frame.sample_rate,
                              state_->advance_clock()};
        }
        if (status != AVERROR(EAGAIN) && status != AVERROR_EOF) state_->damaged = true;
        if (state_->draining) return std::nullopt;
        state_->feed_codec();
    }
}

std::string AudioDecoder::name() const {
    return state_->input.name();
}

std::optional<Samples> AudioDecoder::stated_duration() const {
    const auto duration = state_->container->duration;
    if (duration <= 0 || !state_->input.seekable()) return std::nullopt;
    return av_rescale(duration, sample_rate, AV_TIME_BASE);
}

bool AudioDecoder::seekable() const {
    return state_->input.seekable();
}

bool AudioDecoder::skipped_damage() const {
    return state_->damaged;
}

}  // namespace earful
