#include "audio/decoder.h"

#include <algorithm>
#include <cstdint>
#include <mutex>
#include <utility>
#include <vector>

#include "audio/byte_input.h"
#include "audio/libav.h"
#include "audio/track_clock.h"
#include "support/error.h"
#include "support/text.h"

namespace earful {
namespace {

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

/// The streams that hold audio, by their index.
std::vector<int> audio_streams(const AVFormatContext& container) {
    std::vector<int> found;
    for (const AVStream* stream : std::span(container.streams, container.nb_streams)) {
        if (stream->codecpar->codec_type == AVMEDIA_TYPE_AUDIO) found.push_back(stream->index);
    }
    return found;
}

int choose_track(AVFormatContext& container, const std::string& typed, const std::string& name) {
    const int main = av_find_best_stream(&container, AVMEDIA_TYPE_AUDIO, -1, -1, nullptr, 0);
    if (main < 0) fail("{} has no audio track; give a recording with sound", name);
    if (typed.empty()) return main;
    std::vector<std::string> choices;
    for (const int index : audio_streams(container)) {
        const AVStream* stream = container.streams[index];
        const AVDictionaryEntry* language = av_dict_get(stream->metadata, "language", nullptr, 0);
        choices.push_back(std::to_string(choices.size() + 1));
        if (typed == choices.back()) return stream->index;
        if (language == nullptr) continue;
        if (ascii_lowercase(typed) == ascii_lowercase(language->value)) return stream->index;
        choices.back() += fmt::format(" ({})", language->value);
    }
    fail({Remedy::set(Option::track, join(choices, " or "))}, "{} has no audio track \"{}\"", name,
         typed);
}

}  // namespace

struct AudioDecoder::State {
    /// Of the file that starts at that byte of the source.
    State(ByteSource& whole, std::uint64_t start, const DecoderOptions& options)
        : source(whole), input(whole, start, options.raw.has_value()), wants_exact(options.exact) {
        open_container(options);
        open_codec(options.track);
    }

    void open_container(DecoderOptions options);
    void open_codec(const std::string& wanted);
    std::optional<AudioBlock> next();
    std::optional<Samples> stated_duration() const {
        if (container->duration <= 0 || !source.seekable()) return std::nullopt;
        return av_rescale(container->duration, sample_rate, AV_TIME_BASE);
    }
    /// Gives the codec its next packet, or tells it that there are no more.
    void feed_codec();
    /// How much junk lay before the latest packet, where the demuxer drops it without a word.
    std::int64_t count_skipped_bytes();
    /// Moves the clock past `frame`, and returns the hole that lay before it.
    TrackClock::Hole advance_clock();

    ByteSource& source;
    ByteInput input;
    bool wants_exact;
    Owned<AVFormatContext, avformat_close_input> container;
    Owned<AVCodecContext, avcodec_free_context> codec;
    Owned<AVPacket, av_packet_free> packet{allocated(av_packet_alloc())};
    Owned<AVFrame, av_frame_free> frame{allocated(av_frame_alloc())};
    int track = -1;
    bool draining = false;
    bool stopped_by_error = false;
    TrackClock clock;
    double seconds = 0;  ///< So far, with the holes.
    // Since the latest frame.
    bool damaged = false;
    std::int64_t bytes = 0;
    std::int64_t packet_bytes = 0;            ///< Of all packets so far.
    std::optional<std::int64_t> other_bytes;  ///< Read, and in none of them.
    std::vector<float> samples;
    std::vector<double> exact;
};

void AudioDecoder::State::open_container(DecoderOptions options) {
    if (input.samples() && input.samples()->big_endian) options.raw = input.samples()->big_endian;
    AVFormatContext* context = allocated(avformat_alloc_context());
    context->pb = input.context();
    // Playlists and the like name other files and addresses. Allowing no protocol refuses them all.
    context->protocol_whitelist = allocated(av_strdup("none"));
    // FFmpeg searches a WAV's samples for the DTS or AC-3 of a disc, which takes longer than gating
    // a short clip. Those are stored as two channels.
    if (input.samples() && input.samples()->is_mono_wav) context->max_probe_packets = 1;
    const bool is_prompt = options.prompt && !source.seekable();
    AVDictionary* settings = nullptr;
    if (is_prompt) {
        context->max_analyze_duration = AV_TIME_BASE / 10;
        context->max_probe_packets = 1;
        // A WAV's last words would wait for the rest of a larger packet.
        av_dict_set(&settings, "max_size", "1024", 0);
    }
    if (options.raw) {
        av_dict_set_int(&settings, "sample_rate", options.raw->rate, 0);
        // The first is FFmpeg's name from 5.1 on, and the second before.
        av_dict_set(&settings, "ch_layout", fmt::format("{}C", options.raw->channels).c_str(), 0);
        if (LIBAVFORMAT_VERSION_MAJOR < 59)
            av_dict_set_int(&settings, "channels", options.raw->channels, 0);
    }
    const auto* kind = options.raw ? av_find_input_format(options.raw->encoding.c_str()) : nullptr;
    const int status = avformat_open_input(&context, source.name().c_str(), kind, &settings);
    av_dict_free(&settings);
    container.reset(context);
    const bool recognised = status >= 0 && avformat_find_stream_info(context, nullptr) >= 0;
    input.rethrow_failure();
    if (status == AVERROR(ENOMEM)) throw std::bad_alloc();
    if (!recognised && is_prompt)
        fail({Remedy::set(Option::raw_format)},
             "{} is not audio or video that FFmpeg can read, and may be samples with no header",
             source.name());
    if (!recognised) {
        fail("{} is not audio or video that FFmpeg can read; check that it plays", source.name());
    }
    const auto start = context->start_time == AV_NOPTS_VALUE ? 0 : context->start_time;
    clock = {clock_kind(*context->iformat), static_cast<double>(start) / AV_TIME_BASE};
}

void AudioDecoder::State::open_codec(const std::string& wanted) {
    track = choose_track(*container, wanted, source.name());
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
             avcodec_get_name(stream.codecpar->codec_id), source.name());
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
    const TrackClock::Hole hole = clock.advance(latest);
    seconds += latest.seconds + static_cast<double>(hole.length) / sample_rate;
    return hole;
}

std::optional<AudioBlock> AudioDecoder::State::next() {
    for (;;) {
        const int status = avcodec_receive_frame(codec.get(), frame.get());
        if (status >= 0) {
            if (frame->nb_samples == 0 || channels_of(*frame) == 0) continue;
            to_interleaved(*frame, samples);
            if (wants_exact) to_interleaved(*frame, exact);
            const auto [length, is_damage] = advance_clock();
            return AudioBlock{samples, channels_of(*frame), frame->sample_rate,
                              length,  is_damage,           stored_type(*codec, *frame),
                              exact};
        }
        if (status != AVERROR(EAGAIN) && status != AVERROR_EOF) damaged = true;
        if (draining) return std::nullopt;
        feed_codec();
    }
}

AudioDecoder::AudioDecoder(const AudioOrigin& origin, const Cancellation& cancellation,
                           DecoderOptions options)
    : source_(origin, cancellation), options_(std::move(options)) {
    watch_log();
    if (source_.peek(0, 1).empty()) fail("{} is empty; give a recording that holds audio", name());
    if (!source_.seekable() && !options_.raw && needs_seeking(source_)) source_.spool();
    state_ = std::make_unique<State>(source_, 0, options_);
    const std::vector<int> streams = audio_streams(*state_->container);
    track_ = {
        static_cast<std::size_t>(std::ranges::find(streams, state_->track) - streams.begin()) + 1,
        streams.size()};
    stated_duration_ = state_->stated_duration();
}

AudioDecoder::~AudioDecoder() = default;

std::optional<AudioBlock> AudioDecoder::next() {
    for (bool follows_damage = false;;) {
        if (auto block = state_->next()) {
            block->follows_damage = block->follows_damage || follows_damage;
            return block;
        }
        const auto start = state_->input.next_file();
        if (!start) return std::nullopt;
        follows_damage = follows_damage || state_->damaged;
        try {
            state_ = std::make_unique<State>(source_, *start, options_);
        } catch (const Error&) {
            state_->stopped_by_error = true;  // What came before is still good.
            return std::nullopt;
        }
    }
}

std::optional<Samples> AudioDecoder::missing() const {
    const Samples decoded = std::llround(state_->seconds * sample_rate);
    const AVFormatContext& container = *state_->container;
    const AVStream& stream = *container.streams[state_->track];
    // Only a length that the file itself states is evidence. A video may outlast its sound, and
    // Ogg's length is measured from its last page.
    const auto& samples = state_->input.samples();
    const std::string_view kind = container.iformat->name;
    std::optional<Samples> promised = samples ? samples->duration : std::nullopt;
    const bool is_stated = !promised && kind != "wav" && kind != "ogg" &&
                           container.duration_estimation_method != AVFMT_DURATION_FROM_BITRATE;
    if (is_stated && seekable() && stream.duration > 0) {
        promised = av_rescale_q(stream.duration, stream.time_base, {1, sample_rate});
    } else if (is_stated && (state_->damaged || container.nb_streams == 1)) {
        promised = state_->stated_duration();
    }
    if (source_.has_shrunk())
        return std::max<Samples>(0, std::max(promised, stated_duration_).value_or(0) - decoded);
    constexpr Samples padding = milliseconds(500);
    if (promised.value_or(0) > decoded + padding) return promised.value_or(0) - decoded;
    return state_->stopped_by_error ? std::optional<Samples>(0) : std::nullopt;
}

}  // namespace earful
