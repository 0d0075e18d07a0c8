#include "pipeline/segments/cutting.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "pipeline/transcript/formats/cells.h"

namespace earful {
namespace {

constexpr int fades_a_second = 200;

/// A raised cosine over `fade` frames, for a frame at that distance from a join.
double gain_at(SourceFrame distance, SourceFrame fade) {
    if (distance >= fade) return 1;
    return 0.5 - 0.5 * std::cos(std::numbers::pi * (static_cast<double>(distance) + 0.5) /
                                static_cast<double>(fade));
}

}  // namespace

std::string clip_name(const std::string& stem, std::size_t number, Container container) {
    return fmt::format("{}-{:05}.{}", stem, number, extension_of(container));
}

std::string ClipCutter::manifest(const std::string& stem, const std::string& source) const {
    std::string table = "file,start,end,first_sample,samples,sample_rate,channels,source\n";
    for (std::size_t number = 0; const auto& [time, first, end] : clips_) {
        table += fmt::format("{},{:.3f},{:.3f},{},{},{},{},{}\n",
                             csv_path(clip_name(stem, ++number, container_)),
                             to_seconds(time.start), to_seconds(time.end), first, end - first,
                             spool_.format().rate, spool_.format().channels, csv_path(source));
    }
    return table;
}

void ClipCutter::take(const Findings& findings) {
    for (const auto& [time, label] : findings.segments) {
        if (label != Label::speech) continue;
        const Clip clip{time, spool_.frame_at(time.start), spool_.frame_at(time.end)};
        SoundWriter writer(open_(clips_.size() + 1), container_, spool_.format(),
                           clip.end - clip.first);
        spool_.read(clip.first, clip.end, [&](SourceFrame /*first*/, std::span<double> samples) {
            writer.write(samples);
        });
        publish_(*writer.finish());
        clips_.push_back(clip);
    }
}

void SilenceTrimmer::take(const Findings& findings) {
    for (const auto& [time, label] : findings.segments) {
        if (label != Label::speech) continue;
        const Interval kept{std::max<Samples>(0, time.start - margin_), time.end + margin_};
        if (piece_ && kept.start > piece_->end) write(true);
        if (!piece_) written_ = spool_.frame_at(kept.start);
        piece_ = {piece_.value_or(kept).start, kept.end};
    }
    if (piece_) write(findings.settled - margin_ > piece_->end);
}

SourceFrame SilenceTrimmer::needs_from(Samples settled) const {
    return piece_ ? written_ : spool_.frame_at(std::max<Samples>(0, settled - margin_));
}

std::unique_ptr<DraftFile> SilenceTrimmer::finish() {
    write(true);
    return writer_.finish();
}

void SilenceTrimmer::write(bool is_whole) {
    if (!piece_) return;
    const std::size_t channels = spool_.format().channels;
    const SourceFrame fade = spool_.format().rate / fades_a_second;
    const SourceFrame first = spool_.frame_at(piece_->start);
    const SourceFrame end = spool_.frame_at(piece_->end);
    // The source's own two ends are no joins.
    const bool fades_in = first > 0;
    const bool fades_out = is_whole && end < spool_.end();
    const SourceFrame until = std::max(written_, is_whole ? end : end - 2 * fade);
    spool_.read(written_, until, [&](SourceFrame frame, std::span<double> samples) {
        for (std::size_t at = 0; at < samples.size(); at += channels, ++frame) {
            const double gain = (fades_in ? gain_at(frame - first, fade) : 1) *
                                (fades_out ? gain_at(end - 1 - frame, fade) : 1);
            for (double& sample : samples.subspan(at, channels)) sample *= gain;
        }
        writer_.write(samples);
    });
    written_ = until;
    if (is_whole) piece_.reset();
}

}  // namespace earful
