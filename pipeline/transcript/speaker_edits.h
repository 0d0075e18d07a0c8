#pragma once

#include <optional>
#include <span>
#include <string>

#include "pipeline/transcript/transcript.h"

// A person's corrections of who said what. They go by time, so they outlast edits of the text.
namespace earful {

/// Gives what one speaker said to another. With a new name that renames, and with one in use it
/// merges.
struct SpeakerEdit {
    std::string from;
    std::string to;
    std::optional<Interval> time{};  ///< Of the segments that it is for, if not for all.

    bool operator==(const SpeakerEdit&) const = default;
    bool covers(const std::string& speaker, Interval said) const {
        if (speaker != from || !time) return speaker == from;
        // Words may have been typed before the segment since, or a later one joined to it.
        const Samples middle = said.start + said.length() / 2;
        const auto holds = [&](Samples at) {
            return time->start <= at && at < std::max(time->end, time->start + 1);
        };
        return holds(middle) || holds(std::min(middle, said.start + milliseconds(450)));
    }
};

/// To segments or gaps. Each edit sees what the earlier ones left.
template <class Spoken>
void apply_edits(std::span<const SpeakerEdit> edits, std::vector<Spoken>& all) {
    for (Spoken& one : all) {
        for (const SpeakerEdit& edit : edits) {
            if (edit.covers(one.speaker, one.time)) one.speaker = edit.to;
        }
    }
}

}  // namespace earful
