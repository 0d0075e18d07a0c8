#include "audio/censor.h"

#include <numbers>
#include <utility>

namespace earful {
namespace {

constexpr double beep_hertz = 1000;
constexpr double beep_level = 0.1;
constexpr double beep_fade = 0.005;  ///< In seconds.

/// In the source's frames, rounded outwards, in order and disjoint.
std::vector<Interval> frames_of(std::vector<Interval> times, int rate) {
    for (Interval& time : times)
        time = {time.start * rate / sample_rate, (time.end * rate + sample_rate - 1) / sample_rate};
    return joined_intervals(std::move(times));
}

double beep_at(SourceFrame frame, Interval beep, double rate) {
    const double from_edge =
        static_cast<double>(std::min(frame - beep.start, beep.end - frame)) / rate;
    const double turns =
        std::min(beep_hertz, rate / 4) * static_cast<double>(frame - beep.start) / rate;
    return beep_level * std::min(1.0, from_edge / beep_fade) *
           std::sin(2 * std::numbers::pi * turns);
}

}  // namespace

CensoredAudio censor(const std::filesystem::path& source, const std::string& track,
                     std::vector<Interval> times, bool beeps, std::unique_ptr<DraftFile> draft,
                     Container container, Observer& observer, const Cancellation& cancellation) {
    AudioReader audio(source, observer, cancellation, {.track = track, .exact = true});
    const SoundFormat format = audio.source_format();
    SourceSpool spool(format, draft->path().parent_path());
    audio.copy_to(spool);
    const Samples longest = audio.stated_duration().value_or(0) + milliseconds(60'000);
    SoundWriter writer(std::move(draft), container, format, longest * format.rate / sample_rate);

    const std::vector<Interval> frames = frames_of(std::move(times), format.rate);
    auto next = frames.begin();
    const auto write = [&](SourceFrame frame, std::span<double> samples) {
        for (std::size_t place = 0; place < samples.size(); place += format.channels, ++frame) {
            while (next != frames.end() && next->end <= frame) ++next;
            if (next != frames.end() && next->start <= frame)
                std::ranges::fill(samples.subspan(place, format.channels),
                                  beeps ? beep_at(frame, *next, format.rate) : 0);
        }
        writer.write(samples);
    };
    SourceFrame written = 0;
    for (bool has_more = true; has_more;) {
        has_more = !audio.read().empty();
        spool.read(std::exchange(written, spool.end()), spool.end(), write);
        spool.release_before(written);
    }
    return {writer.finish(), audio.position()};
}

}  // namespace earful
