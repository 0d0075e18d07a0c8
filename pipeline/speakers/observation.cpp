#include "pipeline/speakers/observation.h"

#include <cmath>
#include <numeric>

#include "features/kaldi_fbank.h"
#include "support/power.h"
#include "support/profile.h"

namespace earful::speakers {
namespace {

// In the filterbank's frames of 10 ms.
constexpr std::size_t least_alone = 20;
constexpr std::size_t least_heard = 15;
constexpr std::size_t telling_frames = 100;
constexpr std::size_t margin_frames = 8;
/// A print takes frames beyond the focus only to have this many.
constexpr std::size_t enough_embedded = 150;
constexpr std::size_t most_embedded = 300;

/// In the segmenter's frames: a quarter of a second.
constexpr std::size_t least_pause = 15;

/// A print that is still to be made.
struct Sitting {
    Remark* remark;
    std::span<const float> samples;
    std::vector<std::size_t> starts;  ///< Of its frames, in samples.
};

/// Fills in the voices' activity, and gives those that talk in each frame, as bits.
std::vector<unsigned> read_classes(ConstMatrixView classes, std::span<LocalVoice> voices) {
    std::vector<unsigned> talking;
    for (std::size_t t = 0; t < window_frames; ++t) {
        const auto row = classes.row(t);
        talking.push_back(voices_of_class.at(
            static_cast<std::size_t>(std::ranges::max_element(row) - row.begin())));
        for (std::size_t voice = 0; voice < voices.size(); ++voice) {
            float probability = 0;
            for (std::size_t c = 0; c < row.size(); ++c)
                probability += (voices_of_class.at(c) >> voice & 1U) != 0 ? row[c] : 0;
            voices[voice].activity.at(t) = static_cast<std::uint8_t>(std::lrint(255 * probability));
        }
    }
    return talking;
}

/// The frames in which the voice talks, and is within 25 dB of its loud ones. The segmenter itself
/// bridges short pauses, even the one between a question and its answer.
std::vector<bool> audible_frames(std::span<const float> samples, std::span<const unsigned> talking,
                                 unsigned bit) {
    constexpr float faint_share = 0.003F;
    std::vector<float> powers(window_frames);
    std::vector<float> heard;
    for (std::size_t t = 0; t < window_frames; ++t) {
        const auto start =
            static_cast<std::size_t>(frame_offset + frame_hop * static_cast<Samples>(t));
        if ((talking[t] & bit) == 0 || start + frame_hop > samples.size()) continue;
        heard.push_back(powers[t] = mean_power(samples.subspan(start, frame_hop)));
    }
    std::ranges::sort(heard, std::greater());
    const float faint = heard.empty() ? 0 : faint_share * heard[heard.size() / 10];
    std::vector<bool> audible(window_frames);
    for (std::size_t t = 0; t < window_frames; ++t) audible[t] = powers[t] > faint;
    return audible;
}

std::vector<Remark> remarks_in(Frames focus, const std::vector<bool>& audible) {
    std::vector<Frames> runs;
    for (std::size_t t = 0; t < window_frames; ++t) {
        if (!audible[t]) continue;
        if (runs.empty() || t - runs.back().last >= least_pause) runs.push_back({t, t});
        runs.back().last = t + 1;
    }
    std::vector<Remark> remarks;
    for (std::size_t i = 0; i < runs.size(); ++i) {
        if (runs[i].last <= focus.first || runs[i].first >= focus.last) continue;
        remarks.push_back(
            {{i == 0 ? 0 : (runs[i - 1].last + runs[i].first) / 2,
              i + 1 == runs.size() ? window_frames : (runs[i].last + runs[i + 1].first) / 2}});
    }
    return remarks;
}

/// The segmenter's frame for the filterbank's that starts there.
std::size_t frame_around(std::size_t start) {
    const auto middle = static_cast<Samples>(start + KaldiFbank::frame_length / 2);
    return std::min(
        static_cast<std::size_t>(std::max<Samples>(0, middle - frame_offset) / frame_hop),
        window_frames - 1);
}

/// With some quiet around it, a word keeps more of its voice when the features lose their mean.
void add_quiet_margins(std::vector<std::size_t>& starts, std::size_t length,
                       std::span<const unsigned> talking) {
    constexpr std::size_t hop = KaldiFbank::hop;
    const auto is_quiet = [&](std::size_t start) { return talking[frame_around(start)] == 0; };
    for (std::size_t added = 0; added < margin_frames; ++added) {
        if (starts.front() >= hop && is_quiet(starts.front() - hop))
            starts.insert(starts.begin(), starts.front() - hop);
        const std::size_t next = starts.back() + hop;
        if (next + KaldiFbank::frame_length <= length && is_quiet(next)) starts.push_back(next);
    }
}

/// Takes the frames nearest to the focus in which the voice talks alone, or else talks at all.
Sitting sitting_for(Remark& remark, const WindowAudio& window, std::span<const unsigned> talking,
                    unsigned bit) {
    std::vector<std::size_t> alone;
    std::vector<std::size_t> heard;
    for (std::size_t start = 0; start + KaldiFbank::frame_length <= window.samples.size();
         start += KaldiFbank::hop) {
        const std::size_t frame = frame_around(start);
        if (!remark.frames.holds(frame)) continue;
        if ((talking[frame] & bit) != 0) heard.push_back(start);
        if (talking[frame] == bit) alone.push_back(start);
    }
    if (heard.size() < least_heard) return {};
    const bool is_alone = alone.size() >= least_alone;
    std::vector<std::size_t> starts = is_alone ? alone : heard;
    const auto focused = std::ranges::count_if(
        starts, [&](std::size_t start) { return window.focus.holds(frame_around(start)); });
    const Samples centre =
        static_cast<Samples>(window.focus.first + window.focus.last) * frame_hop / 2;
    std::ranges::stable_sort(starts, {}, [&](std::size_t start) {
        return std::abs(static_cast<Samples>(start) - centre);
    });
    starts.resize(std::min(starts.size(), std::clamp(static_cast<std::size_t>(focused),
                                                     enough_embedded, most_embedded)));
    std::ranges::sort(starts);
    if (is_alone)
        remark.seconds = static_cast<float>(starts.size() * KaldiFbank::hop) / sample_rate;
    if (starts.size() < telling_frames) add_quiet_margins(starts, window.samples.size(), talking);
    return {&remark, window.samples, std::move(starts)};
}

void make_print(const Embedder& embedder, const Sitting& sitting) {
    KaldiFbank fbank;
    BorrowedScratch scratch;
    const MatrixView features = scratch.shaped(sitting.starts.size(), KaldiFbank::bins);
    for (std::size_t t = 0; t < features.rows(); ++t)
        fbank.analyse(sitting.samples.subspan(sitting.starts[t], KaldiFbank::frame_length),
                      features.row(t));
    const Print print = embedder.embed(features);
    const float largest =
        std::abs(std::ranges::max(print, {}, [](float x) { return std::abs(x); }));
    if (!(largest > 0)) return;
    std::ranges::transform(print, sitting.remark->rounded.begin(), [&](float value) {
        return static_cast<std::int8_t>(std::lrint(value * 127 / largest));
    });
    sitting.remark->has_print = true;
}

std::vector<std::vector<float>> classify_all(const Networks& networks,
                                             std::span<const WindowAudio> windows) {
    const StageScope stage(Stage::speaker_turns);
    ThreadPool& pool = networks.compute.pool();
    const std::size_t batch = std::clamp<std::size_t>(divide_up(windows.size(), pool.available()),
                                                      1, Segmenter::best_batch);
    std::vector<std::vector<float>> classes(windows.size());
    pool.for_each(divide_up(windows.size(), batch), [&](std::size_t index) {
        std::vector<std::span<const float>> own;
        for (std::size_t i = index * batch; i < windows.size() && own.size() < batch; ++i)
            own.push_back(windows[i].samples);
        std::ranges::move(networks.segmenter.classify(own), &classes[index * batch]);
    });
    return classes;
}

}  // namespace

Print Remark::print() const {
    Print values{};
    std::ranges::copy(rounded, values.begin());
    return normalised(values);
}

std::vector<Observation> observe(const Networks& networks, std::span<const WindowAudio> windows,
                                 const Context& context) {
    context.checkpoint();
    const auto classes = classify_all(networks, windows);
    context.checkpoint();
    const StageScope stage(Stage::voice_prints);
    std::vector<Observation> observations(windows.size());
    std::vector<Sitting> sittings;
    for (std::size_t i = 0; i < windows.size(); ++i) {
        observations[i] = {windows[i].lane, windows[i].first_frame,
                           std::vector<LocalVoice>(local_voices)};
        const auto talking =
            read_classes({classes[i], voices_of_class.size()}, observations[i].voices);
        for (unsigned bit = 1; LocalVoice & voice : observations[i].voices) {
            voice.remarks =
                remarks_in(windows[i].focus, audible_frames(windows[i].samples, talking, bit));
            for (Remark& remark : voice.remarks)
                sittings.push_back(sitting_for(remark, windows[i], talking, bit));
            bit *= 2;
        }
    }
    std::erase_if(sittings, [](const Sitting& one) { return one.starts.empty(); });
    // The longest go first, so that the threads end together.
    std::ranges::sort(sittings, std::greater(),
                      [](const Sitting& one) { return one.starts.size(); });
    networks.compute.pool().for_each(sittings.size(), [&](std::size_t index) {
        make_print(networks.embedder, sittings[index]);
    });
    for (Observation& observation : observations) {
        std::erase_if(observation.voices, [](const LocalVoice& voice) {
            return std::ranges::max(voice.activity) < 64;
        });
        observation.voices.shrink_to_fit();
    }
    return observations;
}

float likeness(const Print& a, const Print& b) {
    return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0F);
}

Print normalised(Print print) {
    const float length = std::sqrt(likeness(print, print));
    for (float& value : print) value = length > 0 ? value / length : 0;
    return print;
}

}  // namespace earful::speakers
