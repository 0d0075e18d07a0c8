#include "audio/decoder.h"

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
}

#include <algorithm>
#include <cstdint>
#include <mutex>
#include <utility>
#include <vector>

#include "audio/byte_input.h"
#include "audio/track_clock.h"
#include "audio/wav_header.h"
#include "support/error.h"
#include "support/text.h"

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

template <class Sample, class Real>
void interleave(const AVFrame& frame, float zero, float full_scale, std::vector<Real>& output) {
    const bool planar = av_sample_fmt_is_planar(static_cast<AVSampleFormat>(frame.format)) != 0;
    const std::size_t planes = planar ? channels_of(frame) : 1;
    output.resize(static_cast<std::size_t>(frame.nb_samples) * channels_of(frame));
    for (std::size_t plane = 0; plane < planes; ++plane) {
        const auto* samples = reinterpret_cast<const Sample*>(frame.extended_data[plane]);
        for (std::size_t i = 0, count = output.size() / planes; i < count; ++i) {
            output[i * planes + plane] = (static_cast<Real>(samples[i]) - zero) / full_scale;
        }
    }
}

template <class Real>
void to_interleaved(const AVFrame& frame, std::vector<Real>& output) {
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

SampleType stored_type(const AVCodecContext& codec, const AVFrame& frame) {
    const AVCodecDescriptor* kind = avcodec_descriptor_get(codec.codec_id);
    if (kind != nullptr && (kind->props & AV_CODEC_PROP_LOSSLESS) == 0) return SampleType::s16;
    switch (av_get_packed_sample_fmt(static_cast<AVSampleFormat>(frame.format))) {
        case AV_SAMPLE_FMT_U8:
            return SampleType::u8;
        case AV_SAMPLE_FMT_S16:
            return SampleType::s16;
        case AV_SAMPLE_FMT_S32:
            return codec.bits_per_raw_sample > 0 && codec.bits_per_raw_sample <= 24
                       ? SampleType::s24
                       : SampleType::s32;
        case AV_SAMPLE_FMT_FLT:
            return SampleType::f32;
        default:
            return SampleType::f64;
    }
}

/// Demuxers skip damage, and say so only in their log.
thread_local bool logged_error = false;

void watch_log() {
    static std::once_flag once;
    std::call_once(once, [] {
        av_log_set_callback([](void*, int level, const char*, va_list) {
            logged_error = logged_error || level <= AV_LOG_ERROR;
        });
    });
}

TrackClock::Kind clock_kind(const AVInputFormat& format) {
    const std::string_view name = format.name;
    if (name == "mp3" || name == "aac") return TrackClock::Kind::unstamped;
    if (name == "flac" || name == "ogg") return TrackClock::Kind::unbroken;
    return (format.flags & AVFMT_TS_DISCONT) != 0 ? TrackClock::Kind::restarting
                                                  : TrackClock::Kind::stamped;
}

/// Joined MP3 files have tags among their frames.
bool holds_tag(const AVPacket& packet) {
    const std::string_view bytes(reinterpret_cast<const char*>(packet.data),
                                 static_cast<std::size_t>(packet.size));
    return bytes.starts_with("ID3") || bytes.starts_with("TAG") || bytes.starts_with("APETAGEX");
}

int choose_track(AVFormatContext& container, const std::string& typed, const std::string& name) {
    const int main = av_find_best_stream(&container, AVMEDIA_TYPE_AUDIO, -1, -1, nullptr, 0);
    if (main < 0) fail("{} has no audio track; give a recording with sound", name);
    if (typed.empty()) return main;
    std::vector<std::string> choices;
    for (const AVStream* stream : std::span(container.streams, container.nb_streams)) {
        if (stream->codecpar->codec_type != AVMEDIA_TYPE_AUDIO) continue;
        const AVDictionaryEntry* language = av_dict_get(stream->metadata, "language", nullptr, 0);
        choices.push_back(std::to_string(choices.size() + 1));
        if (typed == choices.back()) return stream->index;
        if (language == nullptr) continue;
        if (ascii_lowercase(typed) == ascii_lowercase(language->value)) return stream->index;
        choices.back() += fmt::format(" ({})", language->value);
    }
    fail("{} has no audio track \"{}\"; give --track {}", name, typed, join(choices, " or "));
}

}  // namespace

struct AudioDecoder::State {
    State(const std::string& path, const Cancellation& cancellation) : input(path, cancellation) {}

    void open_container(DecoderOptions options);
    void open_codec(const std::string& wanted);
    /// Gives the codec its next packet, or tells it that there are no more.
    void feed_codec();
    /// How much junk lay before the latest packet, where the demuxer drops it without a word.
    std::int64_t count_skipped_bytes();
    /// Moves the clock past `frame`, and returns the hole that lay before it.
    TrackClock::Hole advance_clock();

    ByteInput input;
    Owned<AVFormatContext, avformat_close_input> container;
    Owned<AVCodecContext, avcodec_free_context> codec;
    Owned<AVPacket, av_packet_free> packet{allocated(av_packet_alloc())};
    Owned<AVFrame, av_frame_free> frame{allocated(av_frame_alloc())};
    int track = -1;
    bool draining = false;
    bool stopped_by_error = false;
    std::optional<WavHeader> wav;
    TrackClock clock;
    // Since the latest frame.
    bool damaged = false;
    std::int64_t bytes = 0;
    std::int64_t packet_bytes = 0;            ///< Of all packets so far.
    std::optional<std::int64_t> other_bytes;  ///< Read, and in none of them.
    std::vector<float> samples;
    bool wants_exact = false;
    std::vector<double> exact;
};

void AudioDecoder::State::open_container(DecoderOptions options) {
    if (input.seekable() && !options.raw) wav = read_wav_header(input.file());
    if (wav && wav->big_endian) {
        options.raw = wav->big_endian;
        input.confine(wav->data_start, wav->data_bytes);
    }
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
    const auto* kind = options.raw ? av_find_input_format(options.raw->encoding.c_str()) : nullptr;
    const int status = avformat_open_input(&context, input.name().c_str(), kind, &settings);
    av_dict_free(&settings);
    container.reset(context);
    const bool recognised = status >= 0 && avformat_find_stream_info(context, nullptr) >= 0;
    input.rethrow_failure();
    if (!input.gave_bytes()) fail("{} is empty; give a recording that holds audio", input.name());
    if (!recognised) {
        fail("{} is not audio or video that FFmpeg can read; {}", input.name(),
             options.prompt && !input.seekable() ? "for samples with no header, give --raw"
                                                 : "check that it plays");
    }
    const auto start = context->start_time == AV_NOPTS_VALUE ? 0 : context->start_time;
    clock = {clock_kind(*context->iformat), static_cast<double>(start) / AV_TIME_BASE};
}

void AudioDecoder::State::open_codec(const std::string& wanted) {
    track = choose_track(*container, wanted, input.name());
    for (unsigned i = 0; i < container->nb_streams; ++i) {
        if (std::cmp_not_equal(i, track)) container->streams[i]->discard = AVDISCARD_ALL;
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
    logged_error = false;
    do {
        av_packet_unref(packet.get());
        status = av_read_frame(container.get(), packet.get());
        input.rethrow_failure();
    } while (status >= 0 && packet->stream_index != track);

    draining = status < 0;
    stopped_by_error = draining && status != AVERROR_EOF;
    damaged = damaged || stopped_by_error || logged_error;
    if (!draining && packet->size == 0) return;  // The codec would take it for the end.
    const bool refused = avcodec_send_packet(codec.get(), draining ? nullptr : packet.get()) < 0;
    if (draining) return;
    const std::int64_t skipped = count_skipped_bytes();
    if (holds_tag(*packet)) return;
    bytes += packet->size + skipped;
    damaged = damaged || refused || skipped > 0;
}

std::int64_t AudioDecoder::State::count_skipped_bytes() {
    constexpr std::int64_t read_ahead = 2048;
    if (std::string_view(container->iformat->name) != "aac") return 0;
    packet_bytes += packet->size;
    const std::int64_t others = avio_tell(container->pb) - packet_bytes;
    const std::int64_t skipped = others - std::exchange(other_bytes, others).value_or(others);
    return skipped > read_ahead ? skipped : 0;
}

TrackClock::Hole AudioDecoder::State::advance_clock() {
    TrackClock::Frame latest{
        std::nullopt, static_cast<double>(frame->nb_samples) / std::max(1, frame->sample_rate),
        std::exchange(bytes, 0), std::exchange(damaged, false)};
    if (frame->best_effort_timestamp != AV_NOPTS_VALUE) {
        latest.time =
            static_cast<double>(frame->best_effort_timestamp) * av_q2d(codec->pkt_timebase);
    }
    return clock.advance(latest);
}

AudioDecoder::AudioDecoder(const std::string& path, const Cancellation& cancellation,
                           const DecoderOptions& options)
    : state_(std::make_unique<State>(path, cancellation)) {
    watch_log();
    state_->wants_exact = options.exact;
    state_->open_container(options);
    state_->open_codec(options.track);
}

AudioDecoder::~AudioDecoder() = default;

std::optional<AudioBlock> AudioDecoder::next() {
    for (;;) {
        const int status = avcodec_receive_frame(state_->codec.get(), state_->frame.get());
        if (status >= 0) {
            const AVFrame& frame = *state_->frame;
            if (frame.nb_samples == 0 || channels_of(frame) == 0) continue;
            to_interleaved(frame, state_->samples);
            if (state_->wants_exact) to_interleaved(frame, state_->exact);
            const auto [length, is_damage] = state_->advance_clock();
            return AudioBlock{state_->samples,   channels_of(frame),
                              frame.sample_rate, length,
                              is_damage,         stored_type(*state_->codec, frame),
                              state_->exact};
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

bool AudioDecoder::ends_in_damage() const {
    return state_->damaged;
}

std::optional<Samples> AudioDecoder::missing_after(Samples decoded) const {
    const AVFormatContext& container = *state_->container;
    const AVStream& stream = *container.streams[state_->track];
    // Only a length that the file itself states is evidence. A video may outlast its sound.
    std::optional<Samples> promised = state_->wav ? state_->wav->duration : std::nullopt;
    const bool is_stated =
        !state_->wav && container.duration_estimation_method != AVFMT_DURATION_FROM_BITRATE;
    if (is_stated && seekable() && stream.duration > 0) {
        promised = av_rescale_q(stream.duration, stream.time_base, {1, sample_rate});
    } else if (is_stated && (state_->damaged || container.nb_streams == 1)) {
        promised = stated_duration();
    }
    constexpr Samples padding = milliseconds(500);
    if (promised.value_or(0) > decoded + padding) return promised.value_or(0) - decoded;
    return state_->stopped_by_error ? std::optional<Samples>(0) : std::nullopt;
}

}  // namespace earful
