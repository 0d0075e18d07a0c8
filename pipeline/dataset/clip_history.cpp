#include "pipeline/dataset/clip_history.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>

#include "support/error.h"
#include "support/platform/file.h"

namespace earful {
namespace {

constexpr int clip_history_version = 1;
constexpr std::uint64_t largest_clip_history = 256U << 20U;
/// Clips share the pause between them, and a new cut divides it differently.
constexpr Samples shared_pause = milliseconds(200);

using StoredTime = std::array<Samples, 2>;

}  // namespace

void ClipHistory::load(const std::function<bool(std::size_t)>& is_there) try {
    if (!is_file(file_)) return;
    const auto stored = nlohmann::json::parse(read_file(file_, largest_clip_history));
    if (stored.at("version") != clip_history_version)
        fail("{} is from a later release; use that one, or another folder", file_.string());
    if (stored.at("length") != length_) return;
    for (const auto& [start, end] : stored.at("deleted").get<std::vector<StoredTime>>())
        deleted_.push_back({start, end});
    for (const auto& clip : stored.at("clips")) {
        if (!is_there(clip.at("number"))) deleted_.push_back({clip.at("start"), clip.at("end")});
    }
    deleted_ = joined_intervals(std::move(deleted_));
} catch (const nlohmann::json::exception&) {
    fail("{} is damaged, so the clips that were deleted are not known; delete it", file_.string());
}

std::set<std::size_t> ClipHistory::dropped_among(std::span<const Example> examples) const {
    std::set<std::size_t> dropped;
    for (std::size_t i = 0; i < examples.size(); ++i) {
        const Interval time = examples[i].time;
        const Samples edge = std::min(shared_pause, time.length() / 4);
        const auto next = std::ranges::upper_bound(deleted_, time.start + edge, {}, &Interval::end);
        if (next != deleted_.end() && next->start < time.end - edge) dropped.insert(i + 1);
    }
    return dropped;
}

void ClipHistory::save(std::span<const Example> examples) const {
    const std::set<std::size_t> dropped = dropped_among(examples);
    auto clips = nlohmann::ordered_json::array();
    for (std::size_t number = 1; number <= examples.size(); ++number) {
        const auto [start, end] = examples[number - 1].time;
        if (!dropped.contains(number))
            clips.push_back({{"number", number}, {"start", start}, {"end", end}});
    }
    auto deleted = nlohmann::ordered_json::array();
    for (const auto& [start, end] : deleted_) deleted.push_back(StoredTime{start, end});
    const nlohmann::ordered_json whole{{"version", clip_history_version},
                                       {"length", length_},
                                       {"clips", clips},
                                       {"deleted", deleted}};
    write_file_atomically(file_, whole.dump() + '\n', Audience::owner_only());
}

}  // namespace earful
