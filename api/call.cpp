#include "call.h"

#include <limits>

#include "pipeline/engine/engine.h"

namespace earful::api {
namespace {

RawFormat format_of(const v1::Audio::Samples& samples) {
    constexpr int most_channels = 64;
    if (samples.rate < 1)
        fail<UsageError>("{} Hz is no sample rate; give the true one", samples.rate);
    if (samples.channels < 1 || samples.channels > most_channels ||
        std::ssize(samples.interleaved) % samples.channels != 0)
        fail<UsageError>("{} samples do not make {} channels; give whole frames, of up to {}",
                         samples.interleaved.size(), samples.channels, most_channels);
    return {"f32le", samples.rate, samples.channels};
}

Interval part_of(const v1::Audio& audio) {
    const Interval part{
        to_samples(audio.start, "a start"),
        audio.end ? to_samples(*audio.end, "an end") : std::numeric_limits<Samples>::max()};
    if (part.length() <= 0) fail<UsageError>("the end is not after the start; give a later one");
    return part;
}

}  // namespace

std::unique_ptr<AudioReader> Call::open(const v1::Audio& audio, Observer& of_damage) {
    const Interval part = part_of(audio);
    const Channels channels = audio.split_channels ? Channels::split : Channels::mixed;
    const auto read = [&](const AudioOrigin& origin, std::optional<RawFormat> raw) {
        return std::make_unique<AudioReader>(
            origin, of_damage, cancellation_,
            DecoderOptions{.raw = std::move(raw), .track = audio.track}, channels);
    };
    std::unique_ptr<AudioReader> reader;
    if (const auto* samples = std::get_if<v1::Audio::Samples>(&audio.content)) {
        reader =
            read(AudioOrigin::in_memory({reinterpret_cast<const char*>(samples->interleaved.data()),
                                         samples->interleaved.size_bytes()}),
                 format_of(*samples));
    } else if (const auto* held = std::get_if<v1::Audio::Bytes>(&audio.content)) {
        reader = read(AudioOrigin::in_memory(held->bytes), {});
    } else if (const std::string& path = std::get<v1::Audio::Path>(audio.content).path;
               path.ends_with(".jsonl")) {
        reader = open_recording(path, cancellation_, audio.track, channels);
    } else {
        reader = read(path, {});
    }
    reader->limit_to(part);
    if (const auto length = reader->stated_duration(); length && watch_.length)
        watch_.length(to_seconds(overlap_of(part, {0, *length}).length()));
    return reader;
}

std::unique_ptr<AudioReader> Call::open_whole(const v1::Audio& audio) {
    if (audio.start != 0 || audio.end)
        fail<UsageError>("only a transcriber takes a part of a recording; leave out start and end");
    return open(audio, *this);
}

void Call::report(Samples done) const {
    cancellation_.throw_if_requested();
    if (watch_.progress && !watch_.progress(to_seconds(done))) throw Cancelled();
}

void Call::warning(std::string_view message) {
    if (warning_) warning_(std::string(message));
}

void Call::download_progress(std::string_view file, std::uint64_t received, std::uint64_t total) {
    if (watch_.download) watch_.download(std::string(file), received, total);
}

}  // namespace earful::api
