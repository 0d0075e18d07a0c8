#include "pipeline/speakers/stitching.h"

#include <cmath>
#include <deque>
#include <numbers>
#include <optional>

namespace earful::speakers {
namespace {

struct Covering {
    const Observation* window;
    std::vector<std::vector<std::size_t>> people;  ///< For each remark of each of its voices.

    std::optional<std::size_t> person_at(std::size_t frame, std::size_t voice) const {
        for (std::size_t i = 0; i < people[voice].size(); ++i) {
            if (window->voices[voice].remarks[i].frames.holds(frame)) return people[voice][i];
        }
        return std::nullopt;
    }
};

float hamming_weight(std::size_t frame) {
    return 0.54F - 0.46F * std::cos(2 * std::numbers::pi_v<float> * static_cast<float>(frame) /
                                    (window_frames - 1));
}

/// The windows agree on how many people talk, and those are the ones with the most votes.
std::vector<std::size_t> talking_at(std::int64_t frame, const std::deque<Covering>& coverings) {
    float weights = 0;
    float count = 0;
    std::vector<std::pair<float, std::size_t>> votes;
    for (const Covering& covering : coverings) {
        const auto& [window, people] = covering;
        const auto at = static_cast<std::size_t>(frame - window->first_frame);
        const float weight = hamming_weight(at);
        weights += weight;
        for (std::size_t voice = 0; voice < people.size(); ++voice) {
            const float vote =
                weight * static_cast<float>(window->voices[voice].activity.at(at)) / 255;
            count += vote;
            const std::optional<std::size_t> person = covering.person_at(at, voice);
            if (!person) continue;
            auto own = std::ranges::find(votes, *person, &std::pair<float, std::size_t>::second);
            if (own == votes.end()) own = votes.emplace(own, 0, *person);
            own->first += vote;
        }
    }
    std::ranges::sort(votes, std::greater());
    std::vector<std::size_t> talking;
    for (const auto& [vote, person] : votes) {
        if (count / weights < static_cast<float>(talking.size()) + 0.5F || vote < 0.1F * weights)
            break;
        talking.push_back(person);
    }
    return talking;
}

}  // namespace

std::vector<Run> stitch(std::span<const Observation> observations,
                        std::span<const Cluster> people) {
    constexpr auto span = static_cast<std::int64_t>(window_frames);
    std::vector<Run> runs;
    std::vector<std::optional<std::size_t>> latest(people.size());
    std::deque<Covering> coverings;
    auto next = observations.begin();
    for (std::int64_t frame = 0; next != observations.end() || !coverings.empty(); ++frame) {
        if (coverings.empty()) frame = next->first_frame;
        for (; next != observations.end() && next->first_frame <= frame; ++next)
            coverings.push_back({&*next, identify(*next, people)});
        std::erase_if(coverings,
                      [&](const Covering& one) { return one.window->first_frame + span <= frame; });
        const Samples start = frame_offset + frame * frame_hop;
        for (const std::size_t person : talking_at(frame, coverings)) {
            std::optional<std::size_t>& run = latest[person];
            if (!run || runs[*run].time.end < start) {
                run = runs.size();
                runs.push_back({{start, start}, person, observations.front().lane});
            }
            runs[*run].time.end = start + frame_hop;
        }
    }
    return runs;
}

}  // namespace earful::speakers
