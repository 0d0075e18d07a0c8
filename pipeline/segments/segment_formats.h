#pragma once

#include <span>
#include <string>
#include <string_view>

#include "pipeline/segments/segmentation.h"

namespace earful {

/// A format in parts, so that a stream's segments can be written as they close. An unfinished
/// segmentation has no duration yet.
struct SegmentFormat {
    std::string_view name;
    std::string_view extension;
    /// Whether several sources can follow each other in one stream.
    bool can_be_joined;
    /// Once for all those sources.
    std::string_view heading;
    std::string (*open)(const Segmentation& segmentation);
    std::string (*row)(const Segmentation& segmentation, const LabelledSegment& segment,
                       bool is_first);
    /// `was_streamed` says that it was unfinished when it was opened.
    std::string (*close)(const Segmentation& segmentation, bool was_streamed);

    /// All but the heading.
    std::string body(const Segmentation& segmentation) const;
};

std::span<const SegmentFormat> segment_formats();
/// Throws UsageError.
const SegmentFormat& find_segment_format(std::string_view name);

/// How much of each label a source holds, or several together.
class SegmentTotals {
public:
    void add(const Segmentation& segmentation);
    /// Such as "2:00.0 of audio: speech 1:23.4 (69%) in 12 segments".
    std::string summary() const;

private:
    struct Total {
        std::size_t count = 0;
        Samples length = 0;
    };

    std::array<Total, all_labels.size()> totals_{};
    std::size_t labels_ = 1;
    Samples duration_ = 0;
    std::size_t doubted_ = 0;
};

std::string summary_of(const Segmentation& segmentation);

// Lines that speakers' turns share with segments.
std::string table_heading(std::string_view label);
std::string table_line(Interval time, std::string_view label);
/// `label` is one word.
std::string rttm_line(const std::string& name, Interval time, std::string_view label);

/// A result's name as one word, for the formats whose fields end at white space.
std::string recording_id(const std::string& name);

}  // namespace earful
