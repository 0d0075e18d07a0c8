#include "pipeline/segments/segment_formats.h"

#include <algorithm>

#include "pipeline/transcript/formats/cells.h"
#include "pipeline/transcript/formats/json.h"
#include "support/error.h"
#include "support/text.h"

namespace earful {
namespace {

std::string seconds_text(Samples position) {
    return fmt::format("{:.3f}", to_seconds(position));
}

/// For any part that a format lacks.
template <class... Unused>
std::string no_text(Unused... /*unused*/) {
    return "";
}

std::string table_cells(std::string_view start, std::string_view end, std::string_view length,
                        std::string_view label) {
    return fmt::format("{:>11} {:>11} {:>9}  {}\n", start, end, length, label);
}

std::string open_table(const Segmentation& /*segmentation*/) {
    return table_heading("LABEL");
}

std::string table_row(const Segmentation& /*segmentation*/, const LabelledSegment& segment,
                      bool /*is_first*/) {
    return table_line(segment.time, name_of(segment.label));
}

std::string close_table(const Segmentation& segmentation, bool /*was_streamed*/) {
    return summary_of(segmentation) + '\n';
}

std::string json_fields(const LabelledSegment& segment) {
    return fmt::format(R"("start":{},"end":{},"label":"{}")", json_seconds(segment.time.start),
                       json_seconds(segment.time.end), name_of(segment.label));
}

std::string json_duration(const Segmentation& segmentation) {
    return segmentation.duration ? R"(,"duration":)" + json_seconds(*segmentation.duration) : "";
}

std::string open_json(const Segmentation& segmentation) {
    return fmt::format(R"({{"version":{},"source":{}{},"vad":{},"segments":[)", segments_version,
                       json_string(segmentation.source), json_duration(segmentation),
                       json_string(segmentation.gate));
}

std::string json_row(const Segmentation& /*segmentation*/, const LabelledSegment& segment,
                     bool is_first) {
    return fmt::format("{}{{{}}}", is_first ? "" : ",", json_fields(segment));
}

std::string close_json(const Segmentation& segmentation, bool was_streamed) {
    return fmt::format("]{}}}\n", was_streamed ? json_duration(segmentation) : "");
}

std::string jsonl_row(const Segmentation& segmentation, const LabelledSegment& segment,
                      bool /*is_first*/) {
    return fmt::format(R"({{"version":{},"source":{},{}}})"
                       "\n",
                       segments_version, json_string(segmentation.source), json_fields(segment));
}

std::string csv_row(const Segmentation& segmentation, const LabelledSegment& segment,
                    bool /*is_first*/) {
    return fmt::format("{},{},{},{}\n", seconds_text(segment.time.start),
                       seconds_text(segment.time.end), name_of(segment.label),
                       csv_path(segmentation.source));
}

std::string audacity_row(const Segmentation& /*segmentation*/, const LabelledSegment& segment,
                         bool /*is_first*/) {
    return fmt::format("{}\t{}\t{}\n", seconds_text(segment.time.start),
                       seconds_text(segment.time.end), name_of(segment.label));
}

std::string rttm_row(const Segmentation& segmentation, const LabelledSegment& segment,
                     bool /*is_first*/) {
    return rttm_line(segmentation.name, segment.time, name_of(segment.label));
}

/// Utterances are named by their centiseconds, padded so that they sort as Kaldi needs.
std::string kaldi_row(const Segmentation& segmentation, const LabelledSegment& segment,
                      bool /*is_first*/) {
    const std::string label =
        segmentation.labels.size() > 1 ? fmt::format("-{}", name_of(segment.label)) : "";
    return fmt::format("{0}-{1:08}-{2:08}{3} {0} {4} {5}\n", recording_id(segmentation.name),
                       segment.time.start / milliseconds(10), segment.time.end / milliseconds(10),
                       label, seconds_text(segment.time.start), seconds_text(segment.time.end));
}

/// A tier covers the whole recording, so the pauses are intervals too, with no text.
std::string textgrid_intervals(const Segmentation& segmentation, Label label, Samples duration) {
    std::string text;
    std::size_t count = 0;
    Samples reached = 0;
    const auto add = [&](Samples end, std::string_view mark) {
        if (to_seconds(end) == to_seconds(reached)) return;
        text += fmt::format(
            "        intervals [{}]:\n            xmin = {}\n            xmax = {}\n            "
            "text = \"{}\"\n",
            ++count, seconds_text(reached), seconds_text(end), mark);
        reached = end;
    };
    for (const LabelledSegment& segment : segmentation.segments) {
        if (segment.label != label) continue;
        add(segment.time.start, "");
        add(segment.time.end, name_of(label));
    }
    add(duration, "");
    return fmt::format("        intervals: size = {}\n{}", count, text);
}

std::string textgrid(const Segmentation& segmentation, bool /*was_streamed*/) {
    const Samples duration = std::max(segmentation.duration.value_or(0), milliseconds(1));
    std::string text = fmt::format(
        "File type = \"ooTextFile\"\nObject class = \"TextGrid\"\n\nxmin = 0\nxmax = {}\ntiers? "
        "<exists>\nsize = {}\nitem []:\n",
        seconds_text(duration), segmentation.labels.size());
    for (std::size_t tier = 0; const Label label : segmentation.labels) {
        text += fmt::format(
            "    item [{}]:\n        class = \"IntervalTier\"\n        name = \"{}\"\n        xmin "
            "= 0\n        xmax = {}\n{}",
            ++tier, name_of(label), seconds_text(duration),
            textgrid_intervals(segmentation, label, duration));
    }
    return text;
}

constexpr std::array<SegmentFormat, 8> formats{{
    {"table", "table.txt", true, "", open_table, table_row, close_table},
    {"json", "json", true, "", open_json, json_row, close_json},
    {"jsonl", "jsonl", true, "", no_text, jsonl_row, no_text},
    {"csv", "csv", true, "start,end,label,source\n", no_text, csv_row, no_text},
    {"audacity", "txt", false, "", no_text, audacity_row, no_text},
    {"rttm", "rttm", true, "", no_text, rttm_row, no_text},
    {"textgrid", "TextGrid", false, "", no_text, no_text, textgrid},
    {"kaldi", "segments", true, "", no_text, kaldi_row, no_text},
}};

}  // namespace

std::string SegmentFormat::body(const Segmentation& segmentation) const {
    std::string text = open(segmentation);
    for (const LabelledSegment& segment : segmentation.segments)
        text += row(segmentation, segment, &segment == segmentation.segments.data());
    return text + close(segmentation, false);
}

std::span<const SegmentFormat> segment_formats() {
    return formats;
}

const SegmentFormat& find_segment_format(std::string_view name) {
    std::vector<std::string> names;
    for (const SegmentFormat& format : formats) {
        if (format.name == ascii_lowercase(name)) return format;
        names.emplace_back(format.name);
    }
    fail<UsageError>({Remedy::set(Option::format, "any of " + join(names, ","))},
                     "\"{}\" is not a format for segments", name);
}

std::string table_heading(std::string_view label) {
    return table_cells("START", "END", "SECONDS", label);
}

std::string table_line(Interval time, std::string_view label) {
    return table_cells(clock_text(to_seconds(time.start), 2), clock_text(to_seconds(time.end), 2),
                       fmt::format("{:.2f}", to_seconds(time.length())), label);
}

std::string rttm_line(const std::string& name, Interval time, std::string_view label) {
    return fmt::format("SPEAKER {} 1 {} {:.3f} <NA> <NA> {} <NA> <NA>\n", recording_id(name),
                       seconds_text(time.start), to_seconds(time.end) - to_seconds(time.start),
                       label);
}

std::string recording_id(const std::string& name) {
    std::string id = normalised(valid_utf8(name));
    // RTTM starts a comment with the last two.
    std::ranges::replace_if(
        id, [](char c) { return c == ' ' || c == '/' || c == ';' || c == '#'; }, '_');
    return id;
}

void SegmentTotals::add(const Segmentation& segmentation) {
    labels_ = std::max(labels_, segmentation.labels.size());
    doubted_ += segmentation.doubted;
    duration_ += segmentation.duration.value_or(0);
    for (const auto& [time, label] : segmentation.segments) {
        Total& total = totals_.at(static_cast<std::size_t>(label));
        ++total.count;
        total.length += time.length();
    }
}

std::string SegmentTotals::summary() const {
    std::vector<std::string> parts;
    for (std::size_t label = 0; label < labels_; ++label) {
        const auto [count, length] = totals_.at(label);
        parts.push_back(fmt::format("{} {} ({:.0f}%) in {} segment{}",
                                    name_of(all_labels.at(label)),
                                    clock_text(to_seconds(length), 1),
                                    100 * static_cast<double>(length) /
                                        static_cast<double>(std::max<Samples>(1, duration_)),
                                    count, count == 1 ? "" : "s"));
    }
    if (doubted_ > 0)
        parts.push_back(fmt::format("and {} more that the voice check dropped", doubted_));
    return fmt::format("{} of audio: {}", clock_text(to_seconds(duration_), 1), join(parts, ", "));
}

std::string summary_of(const Segmentation& segmentation) {
    SegmentTotals totals;
    totals.add(segmentation);
    return totals.summary();
}

}  // namespace earful
