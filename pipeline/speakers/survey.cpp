#include "pipeline/speakers/survey.h"

namespace earful::speakers {
namespace {

constexpr std::int64_t window_step = 296;  ///< In frames.
/// A window's middle half, and a fifth of a second more on either side.
constexpr Frames middle{134, 455};
constexpr std::size_t most_batches = 8;

}  // namespace

void Survey::push(std::size_t lane, std::span<const float> samples) {
    std::vector<float>& audio = lanes_[lane].audio;
    audio.insert(audio.end(), samples.begin(), samples.end());
}

bool Survey::has_work() const {
    return waiting(false).size() >=
           Segmenter::best_batch * std::min(networks_.compute.pool().available(), most_batches);
}

std::vector<Observation> Survey::finish(const Context& context) {
    observe_waiting(true, context);
    std::ranges::stable_sort(observations_, {}, &Observation::lane);
    return std::move(observations_);
}

// The last window ends with the audio, because padding would distort its norms.
std::vector<WindowAudio> Survey::waiting(bool has_ended) const {
    std::vector<WindowAudio> windows;
    for (std::size_t index = 0; index < lanes_.size(); ++index) {
        const Lane& lane = lanes_[index];
        const auto add = [&](std::int64_t frame, std::size_t focus_end) {
            const auto rest =
                std::span(lane.audio)
                    .subspan(static_cast<std::size_t>(frame * frame_hop - lane.start));
            windows.push_back({rest.first(std::min<std::size_t>(rest.size(), window_length)),
                               index,
                               frame,
                               {frame == 0 ? 0 : middle.first, focus_end}});
        };
        const std::int64_t last =
            std::max<Samples>(0, lane.length() - window_length + frame_hop - 1) / frame_hop;
        for (std::int64_t frame = lane.next_frame; frame < last; frame += window_step)
            add(frame, middle.last);
        if (has_ended && lane.length() > 0) add(last, window_frames);
    }
    return windows;
}

void Survey::observe_waiting(bool has_ended, const Context& context) {
    std::vector<WindowAudio> windows = waiting(has_ended);
    for (const WindowAudio& window : windows)
        lanes_[window.lane].next_frame = window.first_frame + window_step;
    std::erase_if(windows, [](const WindowAudio& window) {
        return std::ranges::all_of(window.samples, [](float sample) { return sample == 0; });
    });
    std::ranges::move(observe(networks_, windows, context), std::back_inserter(observations_));
    for (Lane& lane : lanes_) {
        const Samples kept = std::max<Samples>(0, lane.next_frame - window_step) * frame_hop;
        lane.audio.erase(lane.audio.begin(),
                         lane.audio.begin() + (kept - std::exchange(lane.start, kept)));
    }
}

}  // namespace earful::speakers
