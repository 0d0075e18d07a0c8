#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "app/cli/commands.h"
#include "pipeline/jobs/job_record.h"

// Running a command over many inputs: skipping, claiming, delivering and summing up.
namespace earful::cli {

class Batch;

/// Takes one input's results, to standard output or to its job.
class Delivery {
public:
    Delivery(Batch& batch, Input input, std::unique_ptr<JobRecord> job)
        : batch_(batch), input_(std::move(input)), job_(std::move(job)) {}

    const Input& input() const { return input_; }
    const std::filesystem::path& name() const { return job_ ? job_->name() : input_.name; }
    /// Only if the batch writes files.
    const JobRecord& job() const { return *job_; }

    /// Null unless the batch writes files.
    JobRecord* record() const { return job_.get(); }
    /// Whether its text is printed under the input's path.
    bool has_heading() const;
    /// For a command that writes no transcript, but `contents` that may name the input or a voice.
    void warn_of_replaced_names(const std::vector<std::string>& contents) const;
    /// Puts one of the job's drafts in its place.
    void publish(DraftFile& draft) const;
    /// Clears away a result of an earlier run.
    void withdraw(const std::string& extension) const;
    /// `contents` is for the first of the batch's extensions. The worker has seen to any others.
    /// Unless they are `final`, a later run takes the input up again.
    void deliver(const std::vector<std::string>& contents, Samples duration, bool final = true);
    /// Reports an Error of `step` as this input's failure, and returns false. A full disk is
    /// rethrown.
    bool attempt(const std::function<void()>& step);

private:
    void report_renaming(const std::filesystem::path& path,
                         const std::optional<std::filesystem::path>& kept) const;

    Batch& batch_;
    Input input_;
    std::unique_ptr<JobRecord> job_;
};

/// What a command does with each input. An Error from any of these ends the whole run.
class Worker {
public:
    virtual ~Worker() = default;

    /// An Error from this one is only that input's. Null if `start` opens the source itself.
    virtual std::unique_ptr<AudioReader> open(const std::string& path) = 0;
    /// Loads models, and says what results depend on. It is called only once an input has opened,
    /// so a mistyped name never starts a download.
    virtual std::string prepare() = 0;
    virtual void start(std::unique_ptr<AudioReader> audio, Delivery delivery) = 0;
    /// See `JobSettings::keeps_work_apart`.
    virtual bool changes_words() const { return false; }
    /// See `Input::recordings`. It does not throw.
    virtual std::vector<std::filesystem::path> recordings_of(const std::string& path) const;
    /// Whether a finished job still has the results that its extensions do not name.
    virtual bool is_whole(const JobRecord& /*job*/) const { return true; }
    /// For an input that is passed over, since its results are whole.
    virtual void skip(const JobRecord& /*job*/) const {}
    /// Returns once all that was started is delivered.
    virtual void finish() {}
    /// Adds to the run's summary.
    virtual void summarise() {}
};

/// Runs a command over files and folders: skips what is finished, goes on past what fails, and ends
/// with a summary.
class Batch {
public:
    /// Throws UsageError if the results cannot go where the options say. `other_extensions` are of
    /// results that other options would write, which are no inputs either.
    Batch(std::string command, const BatchOptions& options, std::vector<std::string> extensions,
          const Invocation& context, const std::vector<std::string>& other_extensions = {});

    const std::vector<Input>& inputs() const { return list_.inputs; }
    bool writes_files() const { return !settings_.folder.empty(); }
    /// Whether the run writes that file, or owns its folder.
    bool is_result(const std::filesystem::path& path) const;
    /// Creates the output folder now, if `path` lies directly in it.
    void create_folder_for(const std::filesystem::path& path) const;
    ExitStatus run(Worker& worker);

private:
    friend class Delivery;

    void keep_results_apart(const BatchOptions& options,
                            const std::vector<std::string>& other_extensions);
    void start(Input input, Worker& worker);
    /// Reports an Error of `step` as an input's failure, and returns false. A full disk is
    /// rethrown.
    bool attempt(const std::function<void()>& step);
    void report(const Error& error);
    void summarise() const;

    const Invocation& context_;
    InputList list_;
    JobSettings settings_;
    std::set<std::string> results_;  ///< Real paths, of files and of the folders that inputs own.
    bool is_prepared_ = false;
    std::size_t done_ = 0;
    std::size_t skipped_ = 0;
    std::size_t failed_ = 0;
    Samples audio_ = 0;
    std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
};

/// Says so if the job could not have its input's own name.
void tell_of_other_name(const Input& input, const JobRecord& job, Console& console);

/// What goes before a source's text when several share standard output.
std::string heading_for(const std::string& source, bool is_first);

/// Throws UsageError if `output` is the same file as `input`.
void refuse_to_overwrite(const std::string& input, const std::filesystem::path& output);

/// Throws UsageError if two inputs would have one name in RTTM or Kaldi's formats.
void check_recording_ids(const Batch& batch);

/// Throws unless `path`, which a flag for a single input's result gave, is empty or can be written.
void check_single_file(const char* flag, const std::string& path, const Batch& batch);

/// Throws UsageError if `folder` looks like the name of a file in one of these formats, or of a
/// transcript. `can_print` says whether the command could write that to standard output.
void refuse_file_as_folder(const std::filesystem::path& folder, std::vector<std::string> extensions,
                           bool can_print = true);

}  // namespace earful::cli
