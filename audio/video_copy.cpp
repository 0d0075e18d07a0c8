#include "audio/video_copy.h"

extern "C" {
#include <libavcodec/bsf.h>
}

#include <cstring>
#include <set>

#include "audio/audio_reader.h"
#include "audio/byte_input.h"
#include "audio/encoder.h"
#include "support/error.h"
#include "support/text.h"

namespace earful {
namespace {

namespace fs = std::filesystem;

/// The packets of a file's picture, from the start of its clock.
class PictureSource {
public:
    PictureSource(const fs::path& path, const Cancellation& cancellation)
        : bytes_(path, cancellation), input_(bytes_, 0, false) {
        AVFormatContext* context = allocated(avformat_alloc_context());
        context->pb = input_.context();
        context->protocol_whitelist = allocated(av_strdup("none"));
        context->flags |= AVFMT_FLAG_GENPTS;
        const int status = avformat_open_input(&context, bytes_.name().c_str(), nullptr, nullptr);
        container_.reset(context);
        if (status < 0 || avformat_find_stream_info(context, nullptr) < 0) return;
        const int best = av_find_best_stream(context, AVMEDIA_TYPE_VIDEO, -1, -1, nullptr, 0);
        // The cover of an album is no video.
        if (best >= 0 && (context->streams[best]->disposition & AV_DISPOSITION_ATTACHED_PIC) == 0)
            stream_ = context->streams[best];
        // A broadcast states no size, and without a decoder only the parser finds it.
        const auto* parser = stream_ != nullptr ? av_stream_get_parser(stream_) : nullptr;
        if (parser != nullptr && stream_->codecpar->width == 0) {
            stream_->codecpar->width = parser->width;
            stream_->codecpar->height = parser->height;
        }
    }

    /// Null if there is none.
    const AVStream* stream() const { return stream_; }

    /// False at the end.
    bool read(AVPacket& packet) {
        do {
            av_packet_unref(&packet);
            const int status = av_read_frame(container_.get(), &packet);
            input_.rethrow_failure();
            if (status < 0) return false;
        } while (packet.stream_index != stream_->index);
        const std::int64_t start =
            container_->start_time == AV_NOPTS_VALUE ? 0 : container_->start_time;
        for (std::int64_t* time : {&packet.pts, &packet.dts}) {
            if (*time != AV_NOPTS_VALUE)
                *time -= av_rescale_q(start, {1, AV_TIME_BASE}, stream_->time_base);
        }
        if (packet.pts != AV_NOPTS_VALUE &&
            std::string_view(container_->iformat->name).starts_with("matroska"))
            packet.dts = decoding_time(packet.pts);
        return true;
    }

private:
    /// Matroska says only when each picture is shown, and FFmpeg needs a decoder to work out the
    /// rest. No codec holds back more than 16 pictures, so one is decoded in time that much sooner.
    std::int64_t decoding_time(std::int64_t shown) {
        constexpr std::int64_t most_held = 16;
        if (unused_times_.empty()) {
            const std::int64_t early = shown - av_rescale_q(1, {1, 1}, stream_->time_base);
            for (std::int64_t i = 0; i < most_held; ++i) unused_times_.insert(early - i);
        }
        unused_times_.insert(shown);
        return unused_times_.extract(unused_times_.begin()).value();
    }

    std::multiset<std::int64_t> unused_times_;
    ByteSource bytes_;
    ByteInput input_;
    Owned<AVFormatContext, avformat_close_input> container_;
    const AVStream* stream_ = nullptr;
};

std::unique_ptr<AudioEncoder> encoder_for(std::string_view extension, const SoundFormat& format) {
    const auto channels = static_cast<int>(format.channels);
    if (extension == "mkv")
        return AudioEncoder::open({"flac", AV_SAMPLE_FMT_S32, format.rate, channels});
    if (extension == "webm")
        return AudioEncoder::open(
            {"libopus", AV_SAMPLE_FMT_FLT, format.rate, channels, 64'000 * channels});
    return AudioEncoder::open({"aac", AV_SAMPLE_FMT_FLTP, format.rate, channels,
                               std::min(96'000, 4 * format.rate) * channels});
}

const AVOutputFormat* muxer_for(const std::string& extension) {
    return av_guess_format(nullptr, ("video." + extension).c_str(), nullptr);
}

/// Broadcasters carry closed captions in these units of the picture's stream.
const char* caption_filter(AVCodecID codec) {
    if (codec == AV_CODEC_ID_H264) return "filter_units=remove_types=6";
    if (codec == AV_CODEC_ID_HEVC) return "filter_units=remove_types=39|40";
    return codec == AV_CODEC_ID_MPEG2VIDEO ? "filter_units=remove_types=178" : "null";
}

class VideoWriter {
public:
    VideoWriter(const DraftFile& draft, const AVStream& picture, const AVCodecContext& sound)
        : draft_(draft) {
        AVBSFContext* filter = nullptr;
        check(av_bsf_list_parse_str(caption_filter(picture.codecpar->codec_id), &filter));
        filter_.reset(filter);
        check(avcodec_parameters_copy(filter->par_in, picture.codecpar));
        filter->time_base_in = picture.time_base;
        check(av_bsf_init(filter));

        AVFormatContext* context = nullptr;
        check(avformat_alloc_output_context2(
            &context, muxer_for(draft.path().extension().string().substr(1)), nullptr, nullptr));
        container_.reset(context);
        context->flags |= AVFMT_FLAG_BITEXACT;
        add_picture(picture);
        AVStream* heard = allocated(avformat_new_stream(context, nullptr));
        check(avcodec_parameters_from_context(heard->codecpar, &sound));
        heard->time_base = sound_clock_ = sound.time_base;
        check(avio_open(&context->pb, ("file:" + draft.file().path().string()).c_str(),
                        AVIO_FLAG_WRITE));
        check(avformat_write_header(context, nullptr));
    }

    void write_picture(AVPacket& packet) {
        if (packet.size == 0) return;  // The filter would take it for the end.
        check(av_bsf_send_packet(filter_.get(), &packet));
        for (int status = 0;
             (status = av_bsf_receive_packet(filter_.get(), &packet)) != AVERROR(EAGAIN);) {
            check(status);
            write(packet, 0, filter_->time_base_out);
        }
    }
    void write_sound(AVPacket& packet) { write(packet, 1, sound_clock_); }
    void finish() {
        check(av_write_trailer(container_.get()));
        check(avio_closep(&container_->pb));
    }

private:
    static void close(AVFormatContext** context) {
        avio_closep(&(*context)->pb);
        avformat_free_context(*context);
    }

    void check(int status) const {
        if (status >= 0) return;
        errno = AVUNERROR(status);
        if (means_no_room(errno)) fail_to_write(draft_.path());
        fail({Remedy::set(Option::no_video)}, "FFmpeg could not copy the picture into {}",
             draft_.path().string());
    }

    void add_picture(const AVStream& picture) {
        AVStream* copy = allocated(avformat_new_stream(container_.get(), nullptr));
        check(avcodec_parameters_copy(copy->codecpar, filter_->par_out));
        if (av_codec_get_id(container_->oformat->codec_tag, copy->codecpar->codec_tag) !=
            copy->codecpar->codec_id)
            copy->codecpar->codec_tag = 0;
        copy->time_base = picture.time_base;
        copy->avg_frame_rate = picture.avg_frame_rate;
        copy->sample_aspect_ratio = picture.sample_aspect_ratio;
#if LIBAVCODEC_VERSION_INT < AV_VERSION_INT(60, 30, 100)  // From then on, the parameters hold it.
        for (const AVPacketSideData& data :
             std::span(picture.side_data, static_cast<std::size_t>(picture.nb_side_data))) {
            // Such as the way that a phone was held.
            std::memcpy(allocated(av_stream_new_side_data(copy, data.type, data.size)), data.data,
                        data.size);
        }
#endif
    }

    void write(AVPacket& packet, int stream, AVRational clock) {
        packet.stream_index = stream;
        av_packet_rescale_ts(&packet, clock, container_->streams[stream]->time_base);
        check(av_interleaved_write_frame(container_.get(), &packet));
    }

    const DraftFile& draft_;
    Owned<AVBSFContext, av_bsf_free> filter_;
    Owned<AVFormatContext, close> container_;
    AVRational sound_clock_{};
};

}  // namespace

std::string video_copy_extension(const fs::path& source, const std::string& track) {
    const AudioReader audio(source, Observer::nobody(), Cancellation::never(), {.track = track});
    const PictureSource picture(source, Cancellation::never());
    if (picture.stream() == nullptr) return "";
    std::string own = extension_of_file(source);
    own = own == ".m4v" ? "mp4" : own.substr(own.empty() ? 0 : 1);
    const bool suits = (own == "mp4" || own == "mov" || own == "webm") &&
                       encoder_for(own, audio.source_format()) &&
                       avformat_query_codec(muxer_for(own), picture.stream()->codecpar->codec_id,
                                            FF_COMPLIANCE_NORMAL) != 0;
    return suits ? own : "mkv";
}

void write_video_copy(const fs::path& source, const fs::path& sound, const DraftFile& draft,
                      const Cancellation& cancellation) {
    const SoundFormat format = AudioReader(sound, Observer::nobody(), cancellation).source_format();
    const auto encoder = encoder_for(draft.path().extension().string().substr(1), format);
    PictureSource picture(source, cancellation);
    if (!encoder || picture.stream() == nullptr)
        fail({Remedy::set(Option::no_video)}, "{} cannot hold the sound of {}",
             draft.path().string(), source.string());
    VideoWriter writer(draft, *picture.stream(), encoder->codec());
    const auto write_sound = [&](AVPacket& packet) { writer.write_sound(packet); };
    AudioDecoder decoder(sound, cancellation);
    double seconds = 0;
    const auto write_sound_until = [&](double end) {
        while (seconds < end) {
            cancellation.throw_if_requested();
            const auto block = decoder.next();
            if (!block) return;
            encoder->push(block->interleaved, write_sound);
            seconds += static_cast<double>(block->interleaved.size()) /
                       static_cast<double>(format.channels) / format.rate;
        }
    };
    const Owned<AVPacket, av_packet_free> packet(allocated(av_packet_alloc()));
    while (picture.read(*packet)) {
        if (packet->dts != AV_NOPTS_VALUE)
            write_sound_until(static_cast<double>(packet->dts) *
                              av_q2d(picture.stream()->time_base));
        writer.write_picture(*packet);
    }
    write_sound_until(std::numeric_limits<double>::infinity());
    encoder->finish(write_sound);
    writer.finish();
}

}  // namespace earful
