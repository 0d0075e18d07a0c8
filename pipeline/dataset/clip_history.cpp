#include "pipeline/dataset/clip_history.h"

#include <algorithm>
#include <array>

#include "pipeline/dataset/manifest.h"
#include "pipeline/jobs/stored_record.h"
#include "pipeline/segments/clip_folder.h"
#include "support/error.h"
#include "support/fingerprint.h"

namespace earful {
namespace fs = std::filesystem;
namespace {

/// Clips share the pause between them, and a new cut divides it differently.
constexpr Samples shared_pause = milliseconds(200);
constexpr const char* history_lost = "the clips that were deleted are not known; delete it";

using StoredTime = std::array<Samples, 2>;

// These take the name of `job`, or of another in its folder.

fs::path history_of(const JobRecord& job, const std::string& name) {
    return JobRecord::note_of(name, ".clips.json", job.records());
}

fs::path manifest_of(const JobRecord& job, const std::string& name) {
    return job.folder() / fmt::format("{}.{}", name, manifest_extension);
}

fs::path clip_of(const JobRecord& job, const std::string& name, std::size_t number,
                 Container kind) {
    return manifest_of(job, name).replace_filename(
        clip_name(fs::path(name).filename().string(), number, kind));
}

/// Nothing if the clip is as it was cut. Its receipt is lost if the input moves, and its
/// `fingerprint` is out of date after a run that was killed.
std::optional<Container> edited_form_of(const JobRecord& job, std::size_t number,
                                        const std::string& fingerprint) {
    for (const Container kind : {Container::wav, Container::flac}) {
        const fs::path clip = clip_of(job, job.name().string(), number, kind);
        if (is_file(clip) && !job.wrote(clip) && fingerprint_of_contents(clip) != fingerprint)
            return kind;
    }
    return std::nullopt;
}

void note_deletions(const JobRecord& job, const std::string& name) {
    const auto is_kept = [&](std::size_t number) {
        return is_there(clip_of(job, name, number, Container::wav)) ||
               is_there(clip_of(job, name, number, Container::flac));
    };
    read_record(history_of(job, name), history_lost, [&](const nlohmann::json& stored) {
        nlohmann::json kept = nlohmann::json::array();
        auto deleted = stored.at("deleted").get<std::vector<StoredTime>>();
        for (const auto& clip : stored.at("clips")) {
            if (is_kept(clip.at("number"))) {
                kept.push_back(clip);
            } else {
                deleted.push_back({clip.at("start"), clip.at("end")});
            }
        }
        if (kept.size() < stored.at("clips").size())
            write_record(history_of(job, name),
                         {{"length", stored.at("length")}, {"clips", kept}, {"deleted", deleted}});
    });
}

}  // namespace

void note_deleted_clips(const JobRecord& job) {
    note_deletions(job, job.name().string());
}

ClipHistory::ClipHistory(const JobRecord& job, const fs::path& input, const fs::path& recording,
                         const std::string& track, Samples length, Container container)
    : job_(job), length_(length), container_(container) {
    const fs::path path =
        JobRecord::note_of(fingerprint_of_contents(recording) + (track.empty() ? "1" : track),
                           ".cut.json", job.records());
    const std::string own = job.name().string();
    const std::string source = fingerprint_of(real_path(input).string());
    using Bytes = std::vector<unsigned char>;  // A name need not be UTF-8.
    read_record(path, "the recording's earlier clips are not known; delete it",
                [&](const nlohmann::json& stored) {
                    const auto bytes = stored.at("name").get<Bytes>();
                    const std::string other(bytes.begin(), bytes.end());
                    if (!is_there(manifest_of(job, other))) {
                        if (other != own || stored.at("input") != source) earlier_job_ = other;
                    } else if (other != own) {
                        note_deletions(job, other);
                        fail(
                            "{} already has clips of the recording in {}; leave this input out, or "
                            "move that folder away",
                            manifest_of(job, other).parent_path().string(), recording.string());
                    }
                });
    write_record(path, {{"name", Bytes(own.begin(), own.end())}, {"input", source}});
}

void ClipHistory::load(std::span<const Example> examples) {
    if (earlier_job_.empty()) note_deleted_clips(job_);
    const std::string name = earlier_job_.empty() ? job_.name().string() : earlier_job_;
    read_record(history_of(job_, name), history_lost, [&](const nlohmann::json& stored) {
        if (stored.at("length") != length_) return;
        for (const auto& [start, end] : stored.at("deleted").get<std::vector<StoredTime>>())
            deleted_.push_back({start, end});
        if (!earlier_job_.empty()) return;
        for (const auto& clip : stored.at("clips")) {
            // The user may have muted a name, which a new cut of the recording would bring back.
            const std::size_t number = clip.at("number");
            const auto kind = edited_form_of(job_, number, clip.value("fingerprint", ""));
            const Interval time{clip.at("start"), clip.at("end")};
            if (kind == container_ && number - 1 < examples.size() &&
                examples[number - 1].time == time) {
                edited_.insert(number);
            } else if (kind) {
                deleted_.push_back(time);
            }
        }
    });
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
        if (dropped.contains(number)) continue;
        clips.push_back({{"number", number}, {"start", start}, {"end", end}});
        if (!edited_.contains(number))
            clips.back()["fingerprint"] =
                fingerprint_of_contents(clip_of(job_, job_.name().string(), number, container_));
    }
    auto deleted = nlohmann::ordered_json::array();
    for (const auto& [start, end] : deleted_) deleted.push_back(StoredTime{start, end});
    write_record(history_of(job_, job_.name().string()),
                 {{"length", length_}, {"clips", clips}, {"deleted", deleted}});
}

}  // namespace earful
