#include "pipeline/segments/segment_plot.h"

#include <fmt/format.h>

#include <algorithm>

#include "models/speech_detector.h"
#include "pipeline/segments/segment_formats.h"
#include "pipeline/transcript/formats/cells.h"
#include "support/text.h"

namespace earful {
namespace {

// In pixels.
constexpr int left = 72;
constexpr int plot_width = 1200;
/// The last row may be this much longer, so that a moment over the hour needs no row of its own.
constexpr int overhang = 24;
constexpr int width = left + plot_width + overhang + 12;
constexpr int title_height = 68;
constexpr int bar_height = 7;
constexpr int lane_gap = 7;
constexpr int axis_height = 38;

constexpr std::size_t title_columns = 110;
constexpr int most_rows = 12;
constexpr int most_ticks = 12;

/// Blue, vermilion and green that colour-blind readers can tell apart.
constexpr std::array<const char*, 3> colours{"#0072b2", "#d55e00", "#009e73"};

/// The shortest round length that is at least `least`.
Samples round_length(Samples least) {
    for (const Samples length : {10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10'000, 15'000,
                                 30'000, 60'000, 120'000, 300'000, 600'000, 900'000, 1'800'000}) {
        if (milliseconds(length) >= least) return milliseconds(length);
    }
    constexpr Samples hour = milliseconds(3'600'000);
    return (least + hour - 1) / hour * hour;
}

Samples row_length(Samples duration) {
    constexpr Samples shortest_row = milliseconds(30'000);
    if (duration <= shortest_row * 3 / 2) return std::max(duration, milliseconds(100));
    return round_length(
        std::max(shortest_row, duration * plot_width / (most_rows * plot_width + overhang) + 1));
}

std::string text_at(double x, double y, std::string_view style, std::string_view text) {
    return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" {}>{}</text>)"
                       "\n",
                       x, y, style, escape_markup(text));
}

/// The name's end, which tells more than its start. XML has no place for two of the non-characters.
std::string title_of(const std::string& source) {
    std::string title = source == "-" ? "standard input" : single_line(source);
    for (const std::string_view banned : {"\xEF\xBF\xBE", "\xEF\xBF\xBF"}) {
        for (auto at = title.find(banned); at != std::string::npos; at = title.find(banned))
            title.erase(at, banned.size());
    }
    const std::size_t columns = columns_of(title);
    if (columns <= title_columns) return title;
    return "…" + title.substr(clip_to_columns(title, columns - title_columns).size());
}

}  // namespace

/// One stretch of the recording, drawn from the top down.
class SegmentPlot::Row {
public:
    Row(const SegmentPlot& plot, const Segmentation& segmentation, Interval time,
        Samples full_length)
        : plot_(plot),
          segmentation_(segmentation),
          time_(time),
          full_length_(full_length),
          columns_(static_cast<int>((time.length() * plot_width + full_length - 1) / full_length)) {
    }

    const std::string& svg() const { return svg_; }
    int height() const { return y_; }

    void add_waveform(int height) {
        const Envelope::Range all = plot_.waveform_.over(0, plot_.waveform_.size());
        const float peak = std::max({all.greatest, -all.least, 1e-4F});
        // On a square-root scale, soft speech still shows beside a slammed door.
        const auto y_of = [&](float sample) {
            return y_ +
                   height / 2.0 * (1 - std::copysign(std::sqrt(std::abs(sample) / peak), sample));
        };
        add_frame(height, "audio", "#444");
        add_segments(Label::speech, height, 0.16);
        std::string upper;
        std::string lower;
        for (int x = 0; x < columns_; ++x) {
            const auto range = plot_.waveform_.over(position_at(x), position_at(x + 1));
            upper += fmt::format("{} {:.1f} ", x, y_of(range.greatest) - 0.3);
            const auto back =
                plot_.waveform_.over(position_at(columns_ - 1 - x), position_at(columns_ - x));
            lower += fmt::format("{} {:.1f} ", columns_ - x, y_of(back.least) + 0.3);
        }
        if (columns_ > 0) draw(R"(<path fill="#4a5560" d="M{}{}Z"/>)", upper, lower);
        y_ += height + lane_gap;
    }

    /// The label's segments as bars, and below them its probability.
    void add_label(Label label, int height) {
        const auto index = static_cast<std::size_t>(label);
        add_segments(label, bar_height, 1);
        y_ += bar_height + 2;
        add_frame(height, name_of(label), colours.at(index));
        const bool is_checked = plot_.voice_.size() > 0;
        add_area(plot_.probabilities_[index], height, is_checked ? "#e69f00" : colours.at(index));
        if (is_checked) {
            add_area(plot_.voice_, height, "#fff", 1);
            add_area(plot_.voice_, height, colours.at(index));
        }
        draw(R"(<path stroke="#333" stroke-width="0.7" stroke-dasharray="4 4" d="M0 {:.1f}H{}"/>)",
             y_ + height * (1.0 - plot_.thresholds_[index]), columns_);
        y_ += height + lane_gap;
    }

    void add_axis() {
        y_ -= lane_gap;
        const Samples step = round_length(full_length_ / most_ticks);
        const int decimals =
            (step < milliseconds(1000) ? 1 : 0) + (step < milliseconds(100) ? 1 : 0);
        for (Samples tick = time_.start; tick <= time_.end; tick += step) {
            draw(R"(<path stroke="#888" d="M{:.1f} {}v4"/>)", x_of(tick), y_);
            svg_ += text_at(x_of(tick), y_ + 17, R"(text-anchor="middle")",
                            clock_text(to_seconds(tick), decimals));
        }
        y_ += axis_height;
    }

private:
    /// Adds one line of SVG.
    template <class... Args>
    void draw(fmt::format_string<Args...> markup, Args&&... args) {
        svg_ += fmt::format(markup, std::forward<Args>(args)...) + '\n';
    }

    Samples position_at(int x) const { return time_.start + full_length_ * x / plot_width; }
    double x_of(Samples position) const {
        return static_cast<double>(position - time_.start) * plot_width /
               static_cast<double>(full_length_);
    }

    void add_frame(int height, std::string_view name, std::string_view colour) {
        draw(R"(<rect y="{}" width="{}" height="{}" fill="#f6f7f8"/>)", y_, columns_, height);
        svg_ += text_at(-10, y_ + height / 2.0 + 4,
                        fmt::format(R"(text-anchor="end" fill="{}")", colour), name);
    }

    void add_area(const Envelope& frames, int height, std::string_view colour,
                  double opacity = 0.35) {
        std::string curve;
        for (int x = 0; x < columns_; ++x) {
            const auto range =
                frames.over(position_at(x) / detector_hop, position_at(x + 1) / detector_hop);
            curve += fmt::format("{}.5 {:.1f} ", x, y_ + height * (1.0 - range.mean));
        }
        draw(R"(<path fill="{}" fill-opacity="{}" d="M0 {} {}{} {}Z"/>)", colour, opacity,
             y_ + height, curve, columns_, y_ + height);
    }

    void add_segments(Label label, int height, double opacity) {
        draw(R"(<g fill="{}" fill-opacity="{}">)", colours.at(static_cast<std::size_t>(label)),
             opacity);
        for (const LabelledSegment& segment : segmentation_.segments) {
            const Interval part = overlap_of(segment.time, time_);
            if (segment.label != label || part.length() == 0) continue;
            // A hairline parts segments that touch.
            const double full = x_of(part.end) - x_of(part.start);
            draw(
                R"(<rect x="{:.1f}" y="{}" width="{:.1f}" height="{}"><title>{} to {}</title></rect>)",
                x_of(part.start), y_, std::max(0.3, full - (full > 8 ? 1 : 0)), height,
                clock_text(to_seconds(segment.time.start), 2),
                clock_text(to_seconds(segment.time.end), 2));
        }
        svg_ += "</g>\n";
    }

    const SegmentPlot& plot_;
    const Segmentation& segmentation_;
    Interval time_;
    Samples full_length_;  ///< What the whole width stands for.
    int columns_;
    int y_ = 0;
    std::string svg_;
};

SegmentPlot::SegmentPlot(std::vector<float> thresholds)
    : thresholds_(std::move(thresholds)), probabilities_(thresholds_.size(), Envelope(1)) {}

void SegmentPlot::take(const Findings& findings) {
    for (const float sample : findings.audio) waveform_.push(sample);
    for (std::size_t i = 0; i < findings.probabilities.size(); ++i)
        probabilities_[i % probabilities_.size()].push(findings.probabilities[i]);
    for (std::size_t t = 0; t < findings.certainties.size(); ++t)
        voice_.push(findings.probabilities[t] * findings.certainties[t]);
}

std::string SegmentPlot::to_svg(const Segmentation& segmentation) const {
    const Samples duration = segmentation.duration.value_or(0);
    const Samples length = row_length(duration);
    const bool is_roomy = duration <= 2 * length;
    std::string rows;
    int y = title_height;
    for (Samples start = 0, end = 0; start < duration; start = end) {
        end =
            duration - start <= length + length * overhang / plot_width ? duration : start + length;
        Row row(*this, segmentation, {start, end}, length);
        row.add_waveform(is_roomy ? 150 : 56);
        for (const Label label : segmentation.labels) row.add_label(label, is_roomy ? 70 : 28);
        row.add_axis();
        rows += fmt::format("<g transform=\"translate({} {})\">\n{}</g>\n", left, y, row.svg());
        y += row.height();
    }
    const std::string key = fmt::format(
        "Bars are segments, areas are probabilities ({}), and dashes their threshold.{}",
        title_of(segmentation.gate),
        voice_.size() > 0 ? " Amber is the share that the voice check doubts." : "");
    return fmt::format(
        R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {0} {1}" width="{0}" height="{1}" )"
        R"(font-family="sans-serif" font-size="12" fill="#444">)"
        "\n"
        R"(<rect width="{0}" height="{1}" fill="#fff"/>)"
        "\n{2}{3}{4}{5}</svg>\n",
        width, y + 24,
        text_at(left, 30, R"(font-size="17" font-weight="bold" fill="#111")",
                title_of(segmentation.source)),
        text_at(left, 51, R"(font-size="13")", summary_of(segmentation)), rows,
        text_at(left, y + 6, R"(fill="#666")", key));
}

}  // namespace earful
