#pragma once

#include <fmt/format.h>

#include <functional>
#include <span>
#include <string>

#include "pipeline/segments/envelope.h"
#include "support/clock.h"

// A recording's timeline as SVG. Long audio wraps, like text, onto at most a dozen rows.
namespace earful {

/// One stretch of the recording, drawn from the top down. Heights are in pixels.
class PlotRow {
public:
    static constexpr int lane_gap = 7;

    /// `full_length` is what the whole width stands for.
    PlotRow(Interval time, Samples full_length);

    const std::string& svg() const { return svg_; }
    int height() const { return y_; }

    // These draw one lane, each over the last.
    void add_frame(int height, std::string_view name, std::string_view colour);
    void add_bars(std::span<const Interval> times, int height, std::string_view colour,
                  double opacity = 1);
    void add_waveform(const Envelope& waveform, int height);
    /// Values from 0 to 1, one for each `hop`.
    void add_area(const Envelope& frames, Samples hop, int height, std::string_view colour,
                  double opacity = 0.35);
    void add_dashes(double value, int height);

    /// Goes on below a lane.
    void move_down(int height, int gap = lane_gap) { y_ += height + gap; }
    void add_axis();

private:
    /// Adds one line of SVG.
    template <class... Args>
    void draw(fmt::format_string<Args...> markup, Args&&... args) {
        svg_ += fmt::format(markup, std::forward<Args>(args)...) + '\n';
    }
    Samples position_at(int x) const;
    double x_of(Samples position) const;

    Interval time_;
    Samples full_length_;
    int columns_;
    int y_ = 0;
    std::string svg_;
};

struct PlotText {
    std::string source;
    std::string summary;
    std::string key;
};

/// `draw` adds the lanes of each row. It is told whether the rows are few enough to be tall.
std::string timeline_svg(Samples duration, const PlotText& text,
                         const std::function<void(PlotRow&, bool is_roomy)>& draw);

}  // namespace earful
