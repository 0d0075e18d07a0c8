#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "support/clock.h"

namespace earful {

/// In the order of an event model's outputs.
enum class Label : std::uint8_t { speech, singing, music };

inline constexpr std::array all_labels{Label::speech, Label::singing, Label::music};

inline std::string_view name_of(Label label) {
    constexpr std::array<std::string_view, 3> names{"speech", "singing", "music"};
    return names.at(static_cast<std::size_t>(label));
}

struct LabelledSegment {
    Interval time;
    Label label = Label::speech;

    bool operator==(const LabelledSegment&) const = default;
};

/// Where the speech in one source is. Segments of one label are in order and disjoint.
struct Segmentation {
    std::string source;
    std::string name;  ///< Tells it from the other inputs of its run, as its results' names do.
    std::string gate;  ///< The one that really ran.
    std::span<const Label> labels = std::span(all_labels).first(1);  ///< Those that were sought.
    std::optional<Samples> duration{};                               ///< Known at its end.
    std::vector<LabelledSegment> segments{};
    std::size_t doubted = 0;  ///< Sounds that the voice check dropped.
};

/// What one step of a search has made final.
struct Findings {
    std::span<const float> audio;
    std::vector<float> probabilities;  ///< [frames, labels]; they lag behind the audio.
    std::vector<float> certainties;    ///< Of the voice check, for those frames, if it runs.
    std::vector<LabelledSegment> segments;
    Samples settled = 0;  ///< No speech segment still to come starts before this.
};

/// Follows a search as it goes.
class FindingsSink {
public:
    virtual ~FindingsSink() = default;

    virtual void take(const Findings& findings) = 0;
    virtual void finish(const Segmentation& segmentation) = 0;
};

}  // namespace earful
