#include "pipeline/segments/timeline_plot.h"

#include <algorithm>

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
constexpr int axis_height = 38;

constexpr std::size_t title_columns = 110;
constexpr int most_rows = 12;
constexpr int most_ticks = 12;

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

/// XML has no place for two of the non-characters.
std::string text_at(double x, double y, std::string_view style, std::string text) {
    for (const std::string_view banned : {"\xEF\xBF\xBE", "\xEF\xBF\xBF"}) {
        for (auto at = text.find(banned); at != std::string::npos; at = text.find(banned))
            text.erase(at, banned.size());
    }
    return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" {}>{}</text>)"
                       "\n",
                       x, y, style, escape_markup(single_line(text)));
}

/// The name's end, which tells more than its start.
std::string title_of(const std::string& source) {
    std::string title = source == "-" ? "standard input" : single_line(source);
    const std::size_t columns = columns_of(title);
    if (columns <= title_columns) return title;
    return "…" + title.substr(clip_to_columns(title, columns - title_columns).size());
}

}  // namespace

PlotRow::PlotRow(Interval time, Samples full_length)
    : time_(time),
      full_length_(full_length),
      columns_(static_cast<int>((time.length() * plot_width + full_length - 1) / full_length)) {}

void PlotRow::add_frame(int height, std::string_view name, std::string_view colour) {
    constexpr std::size_t name_columns = 10;
    draw(R"(<rect y="{}" width="{}" height="{}" fill="#f6f7f8"/>)", y_, columns_, height);
    svg_ +=
        text_at(-6, y_ + height / 2.0 + 4, fmt::format(R"(text-anchor="end" fill="{}")", colour),
                std::string(clip_to_columns(single_line(name), name_columns)));
}

void PlotRow::add_bars(std::span<const Interval> times, int height, std::string_view colour,
                       double opacity) {
    draw(R"(<g fill="{}" fill-opacity="{}">)", colour, opacity);
    for (const Interval time : times) {
        const Interval part = overlap_of(time, time_);
        if (part.length() == 0) continue;
        // A hairline parts bars that touch.
        const double full = x_of(part.end) - x_of(part.start);
        draw(R"(<rect x="{:.1f}" y="{}" width="{:.1f}" height="{}"><title>{} to {}</title></rect>)",
             x_of(part.start), y_, std::max(0.3, full - (full > 8 ? 1 : 0)), height,
             clock_text(to_seconds(time.start), 2), clock_text(to_seconds(time.end), 2));
    }
    svg_ += "</g>\n";
}

void PlotRow::add_waveform(const Envelope& waveform, int height) {
    const Envelope::Range all = waveform.over(0, waveform.size());
    const float peak = std::max({all.greatest, -all.least, 1e-4F});
    // On a square-root scale, soft speech still shows beside a slammed door.
    const auto y_of = [&](float sample) {
        return y_ + height / 2.0 * (1 - std::copysign(std::sqrt(std::abs(sample) / peak), sample));
    };
    std::string upper;
    std::string lower;
    for (int x = 0; x < columns_; ++x) {
        const auto range = waveform.over(position_at(x), position_at(x + 1));
        upper += fmt::format("{} {:.1f} ", x, y_of(range.greatest) - 0.3);
        const auto back = waveform.over(position_at(columns_ - 1 - x), position_at(columns_ - x));
        lower += fmt::format("{} {:.1f} ", columns_ - x, y_of(back.least) + 0.3);
    }
    if (columns_ > 0) draw(R"(<path fill="#4a5560" d="M{}{}Z"/>)", upper, lower);
}

void PlotRow::add_area(const Envelope& frames, Samples hop, int height, std::string_view colour,
                       double opacity) {
    std::string curve;
    for (int x = 0; x < columns_; ++x) {
        const auto range = frames.over(position_at(x) / hop, position_at(x + 1) / hop);
        curve += fmt::format("{}.5 {:.1f} ", x, y_ + height * (1.0 - range.mean));
    }
    draw(R"(<path fill="{}" fill-opacity="{}" d="M0 {} {}{} {}Z"/>)", colour, opacity, y_ + height,
         curve, columns_, y_ + height);
}

void PlotRow::add_dashes(double value, int height) {
    draw(R"(<path stroke="#333" stroke-width="0.7" stroke-dasharray="4 4" d="M0 {:.1f}H{}"/>)",
         y_ + height * (1 - value), columns_);
}

void PlotRow::add_axis() {
    y_ -= lane_gap;
    const Samples step = round_length(full_length_ / most_ticks);
    const int decimals = (step < milliseconds(1000) ? 1 : 0) + (step < milliseconds(100) ? 1 : 0);
    for (Samples tick = time_.start; tick <= time_.end; tick += step) {
        draw(R"(<path stroke="#888" d="M{:.1f} {}v4"/>)", x_of(tick), y_);
        svg_ += text_at(x_of(tick), y_ + 17, R"(text-anchor="middle")",
                        clock_text(to_seconds(tick), decimals));
    }
    y_ += axis_height;
}

Samples PlotRow::position_at(int x) const {
    return time_.start + full_length_ * x / plot_width;
}

double PlotRow::x_of(Samples position) const {
    return static_cast<double>(position - time_.start) * plot_width /
           static_cast<double>(full_length_);
}

std::string timeline_svg(Samples duration, const PlotText& text,
                         const std::function<void(PlotRow&, bool is_roomy)>& draw) {
    const Samples length = row_length(duration);
    std::string rows;
    int y = title_height;
    for (Samples start = 0, end = 0; start < duration; start = end) {
        end =
            duration - start <= length + length * overhang / plot_width ? duration : start + length;
        PlotRow row({start, end}, length);
        draw(row, duration <= 2 * length);
        row.add_axis();
        rows += fmt::format("<g transform=\"translate({} {})\">\n{}</g>\n", left, y, row.svg());
        y += row.height();
    }
    return fmt::format(
        R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {0} {1}" width="{0}" height="{1}" )"
        R"(font-family="sans-serif" font-size="12" fill="#444">)"
        "\n"
        R"(<rect width="{0}" height="{1}" fill="#fff"/>)"
        "\n{2}{3}{4}{5}</svg>\n",
        width, y + 24,
        text_at(left, 30, R"(font-size="17" font-weight="bold" fill="#111")",
                title_of(text.source)),
        text_at(left, 51, R"(font-size="13")", text.summary), rows,
        text_at(left, y + 6, R"(fill="#666")", text.key));
}

}  // namespace earful
