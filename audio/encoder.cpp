#include "audio/encoder.h"

#include <algorithm>
#include <cmath>

#include "support/error.h"

namespace earful {
namespace {

template <class Audio>
void set_channels(Audio& audio, int count) {
#if LIBAVUTIL_VERSION_INT >= AV_VERSION_INT(57, 28, 100)
    av_channel_layout_default(&audio.ch_layout, count);
#else
    audio.channels = count;
    audio.channel_layout = static_cast<std::uint64_t>(av_get_default_channel_layout(count));
#endif
}

}  // namespace

std::unique_ptr<AudioEncoder> AudioEncoder::open(const Settings& settings) {
    const AVCodec* kind = avcodec_find_encoder_by_name(settings.codec);
    if (kind == nullptr) return nullptr;
    std::unique_ptr<AudioEncoder> encoder(new AudioEncoder);
    encoder->channels_ = static_cast<std::size_t>(settings.channels);
    encoder->codec_.reset(allocated(avcodec_alloc_context3(kind)));
    AVCodecContext& codec = *encoder->codec_;
    codec.sample_fmt = settings.samples;
    codec.sample_rate = settings.rate;
    codec.time_base = {1, settings.rate};
    codec.bit_rate = settings.bits_a_second;
    codec.flags = AV_CODEC_FLAG_GLOBAL_HEADER;
    set_channels(codec, settings.channels);
    return avcodec_open2(&codec, kind, nullptr) < 0 ? nullptr : std::move(encoder);
}

void AudioEncoder::push(std::span<const float> interleaved, const Sink& sink) {
    waiting_.insert(waiting_.end(), interleaved.begin(), interleaved.end());
    const std::size_t size = static_cast<std::size_t>(codec_->frame_size) * channels_;
    std::span rest(waiting_);
    for (; rest.size() >= size; rest = rest.subspan(size)) encode(rest.first(size), sink);
    waiting_.erase(waiting_.begin(), waiting_.end() - std::ssize(rest));
}

void AudioEncoder::finish(const Sink& sink) {
    if (!waiting_.empty()) encode(waiting_, sink);
    send(nullptr, sink);
}

void AudioEncoder::encode(std::span<const float> interleaved, const Sink& sink) {
    const Owned<AVFrame, av_frame_free> frame(allocated(av_frame_alloc()));
    frame->format = codec_->sample_fmt;
    frame->nb_samples = static_cast<int>(interleaved.size() / channels_);
    frame->pts = std::exchange(done_, done_ + frame->nb_samples);
    set_channels(*frame, static_cast<int>(channels_));
    if (av_frame_get_buffer(frame.get(), 0) < 0) throw std::bad_alloc();
    const std::size_t planes = codec_->sample_fmt == AV_SAMPLE_FMT_FLTP ? channels_ : 1;
    for (std::size_t i = 0; i < interleaved.size(); ++i) {
        const double sample = std::isfinite(interleaved[i]) ? interleaved[i] : 0;
        std::uint8_t* plane = frame->extended_data[i % planes];
        if (codec_->sample_fmt == AV_SAMPLE_FMT_S32) {
            reinterpret_cast<std::int32_t*>(plane)[i] =
                static_cast<std::int32_t>(std::clamp(sample * 0x1p31, -0x1p31, 0x1p31 - 1));
        } else {
            reinterpret_cast<float*>(plane)[i / planes] =
                static_cast<float>(std::clamp(sample, -1.0, 1.0));
        }
    }
    send(frame.get(), sink);
}

void AudioEncoder::send(const AVFrame* frame, const Sink& sink) {
    int status = avcodec_send_frame(codec_.get(), frame);
    while (status >= 0) {
        status = avcodec_receive_packet(codec_.get(), packet_.get());
        if (status == AVERROR(EAGAIN) || status == AVERROR_EOF) return;
        if (status >= 0) sink(*packet_);
    }
    fail("FFmpeg could not encode the sound as {}; convert the recording to WAV first",
         codec_->codec->name);
}

}  // namespace earful
