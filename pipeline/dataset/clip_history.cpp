#include "pipeline/dataset/clip_history.h"

#include <algorithm>
#include <array>

#include "pipeline/dataset/manifest.h"
#include "pipeline/jobs/stored_record.h"
#include "support/error.h"
#include "support/fingerprint.h"

namespace earful {
namespace {

/// Clips share the pause between them, and a new cut divides it differently.
constexpr Samples shared_pause = milliseconds(200);

using StoredTime = std::array<Samples, 2>;

}  // namespace

void ClipHistory::load(const std::function<bool(std::size_t)>& is_there) {
    const auto read = [&](const nlohmann::json& stored) {
        if (stored.at("length") != length_) return;
        for (const auto& [start, end] : stored.at("deleted").get<std::vector<StoredTime>>())
            deleted_.push_back({start, end});
        for (const auto& clip : stored.at("clips")) {
            if (!is_there(clip.at("number")))
                deleted_.push_back({clip.at("start"), clip.at("end")});
        }
    };
    read_record(file_, "the clips that were deleted are not known; delete it", read);
    deleted_ = joined_intervals(std::move(deleted_));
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
    write_record(file_, {{"length", length_}, {"clips", clips}, {"deleted", deleted}});
}

void claim_recording(const JobRecord& job, const std::filesystem::path& recording,
                     const std::string& track) {
    const std::filesystem::path path =
        JobRecord::note_of(fingerprint_of_contents(recording) + (track.empty() ? "1" : track),
                           ".cut.json", job.note("").parent_path());
    const std::string own = job.name().string();
    std::vector<unsigned char> bytes(own.begin(), own.end());  // A name need not be UTF-8.
    read_record(path, "the recording's earlier clips are not known; delete it",
                [&](const nlohmann::json& stored) {
                    const auto other = stored.at("name").get<std::vector<unsigned char>>();
                    const auto manifest =
                        job.folder() / fmt::format("{}.{}", std::string(other.begin(), other.end()),
                                                   manifest_extension);
                    if (other != bytes && is_there(manifest))
                        fail(
                            "{} already has clips of the recording in {}; leave this input out, or "
                            "move that folder away and give --redo",
                            manifest.parent_path().string(), recording.string());
                });
    write_record(path, {{"name", bytes}});
}

}  // namespace earful
