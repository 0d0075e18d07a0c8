#include "pipeline/speakers/turn_plot.h"

#include <map>

#include "pipeline/segments/timeline_plot.h"
#include "support/colours.h"

namespace earful {

void TurnPlot::take(std::span<const float> samples) {
    for (const float sample : samples) waveform_.push(sample);
}

std::string TurnPlot::to_svg(const Diarisation& found) const {
    constexpr int lane_height = 14;
    const std::vector<std::string> speakers = speakers_in(found.turns);
    std::map<std::string, std::vector<Interval>> times;
    for (const SpeakerTurn& turn : found.turns) times[turn.speaker].push_back(turn.time);
    const auto draw = [&](PlotRow& row, bool is_roomy) {
        const int height = is_roomy ? 150 : 56;
        row.add_frame(height, "audio", "#444");
        for (std::size_t i = 0; i < speakers.size(); ++i)
            row.add_bars(times[speakers[i]], height, distinct_colour(i), 0.2);
        row.add_waveform(waveform_, height);
        row.move_down(height);
        for (std::size_t i = 0; i < speakers.size(); ++i) {
            row.add_frame(lane_height, speakers[i], distinct_colour(i));
            row.add_bars(times[speakers[i]], lane_height, distinct_colour(i));
            row.move_down(lane_height, i + 1 < speakers.size() ? 2 : PlotRow::lane_gap);
        }
    };
    return timeline_svg(found.duration,
                        {found.source, summary_of(found), "Bars are each speaker's turns."}, draw);
}

}  // namespace earful
