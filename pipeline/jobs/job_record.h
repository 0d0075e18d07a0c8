#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "pipeline/jobs/input_list.h"
#include "support/platform/file.h"

namespace earful {

/// Where results go, and what they depend on besides their input.
struct JobSettings {
    std::filesystem::path folder;
    /// One with a slash lies in a folder that is the input's alone.
    std::vector<std::string> extensions;
    std::string identity;
    bool redo = false;  ///< Ignore earlier work.
    /// One never replaces the results of another. After a space, it may go on with a fingerprint of
    /// a second input.
    std::string command{};
    std::filesystem::path records{};  ///< If empty, `.earful` in `folder`.
    Audience audience{};              ///< Of any sources besides the input.
    /// The results will lack words of the work that is kept, such as a name. That work then lies in
    /// the user's own records, since the folder may be shared while it is unfinished.
    bool keeps_work_apart = false;
};

/// One input's results in a folder, and its record: whose results they
/// are, the work done so far, and whether they are finished. The record is locked while this lives.
/// Every call throws Error if it cannot write.
class JobRecord {
public:
    /// Null while another process holds the record. Takes another name than the input's own if that
    /// one's results are another input's. `settings` must outlive the job.
    static std::unique_ptr<JobRecord> claim(const Input& input, const JobSettings& settings);

    /// Whether `records` know a job of this name.
    static bool exists(const std::string& name, const std::filesystem::path& records);

    /// Whether they say that the job of this name wrote `file` as it now is.
    static bool is_result(const std::filesystem::path& file, const std::string& name,
                          const std::string& command, const std::filesystem::path& records);

    /// Whether they say that its input was this file, as it now is, wherever it has moved.
    static bool is_input(const std::filesystem::path& file, const std::string& name,
                         const std::filesystem::path& records);

    /// Its `note`.
    static std::filesystem::path note_of(const std::string& name, std::string_view extension,
                                         const std::filesystem::path& records);

    const std::filesystem::path& name() const { return name_; }
    /// The input's own, which differs from that if another input had it.
    const std::filesystem::path& wanted_name() const { return wanted_name_; }
    const std::string& input_path() const { return input_path_; }
    const std::filesystem::path& folder() const { return settings_->folder; }
    std::filesystem::path records() const { return record_.path().parent_path(); }
    std::filesystem::path output(std::string_view extension) const;
    /// Whether the results are there, from the same input and settings.
    bool is_finished() const { return is_finished_; }
    /// Whether the input is as it was at the latest run.
    bool has_same_input() const { return has_same_input_; }
    /// Whether the latest run on this input had the same settings.
    bool has_same_settings() const { return has_same_settings_; }
    /// Whether the file is a result of this input and command, and has not been edited.
    bool wrote(const std::filesystem::path& path) const;
    /// From now on it counts as such a result, so it is replaced without a backup.
    void adopt(const std::filesystem::path& path) const;
    /// From now on it counts as edited.
    void disown(const std::filesystem::path& path) const;
    /// A place beside the record, for anything else that a command keeps of this input.
    std::filesystem::path note(std::string_view extension) const;
    /// The lines that an earlier run kept.
    std::vector<std::string> take_kept() { return std::move(kept_); }

    /// Checks that the results can be written. Call before `keep` and `draft`.
    void start();
    /// Saves a line, without its end, for a later run.
    void keep(std::string_view line) const;
    std::unique_ptr<DraftFile> draft(std::string_view extension) const;
    /// Puts a draft in its place. A file there that is not this input's unedited result is renamed
    /// first, and its new path returned.
    std::optional<std::filesystem::path> publish(DraftFile& draft) const;
    /// The same for a draft of these contents.
    std::optional<std::filesystem::path> publish(std::string_view extension,
                                                 std::string_view contents) const;
    /// Deletes a file that is this input's unedited result. Any other is renamed, and its new path
    /// returned.
    std::optional<std::filesystem::path> withdraw(const std::filesystem::path& path) const;
    /// For work that will never be published.
    void drop_kept() const;
    /// Records that all results are written, and drops the kept lines.
    void finish() const;

private:
    JobRecord(const JobSettings& settings, std::filesystem::path name, File record);

    /// Returns false if the name is another input's.
    bool read_record(const std::string& source, const std::string& input, const std::string& sound);
    /// Takes the whole lines after the header, and returns where they end.
    std::uint64_t read_kept(const std::string& text);
    /// Nothing if the user can have no records, or the settings do not ask for it.
    std::optional<std::filesystem::path> place_apart() const;
    void drop_kept_apart() const;
    std::size_t count_outputs() const;
    /// An empty file whose existence says that this job wrote `output` with these contents.
    std::filesystem::path receipt(const std::filesystem::path& output,
                                  const std::string& contents) const;

    const JobSettings* settings_;
    std::filesystem::path name_;
    std::filesystem::path wanted_name_;
    std::string input_path_;
    File record_;
    Audience audience_;
    std::string header_;
    std::string owner_;  ///< Stands for the input. Empty for a pipe, which is new each time.
    std::uint64_t valid_bytes_ = 0;  ///< How much of the record still holds.
    std::optional<File> apart_;      ///< The header again, and then lines.
    std::uint64_t valid_bytes_apart_ = 0;
    std::vector<std::string> kept_;
    bool is_finished_ = false;
    bool has_same_input_ = false;
    bool has_same_settings_ = false;
};

}  // namespace earful
