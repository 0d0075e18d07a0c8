#include "app/cli/batch.h"

#include <algorithm>
#include <map>
#include <thread>
#include <utility>

#include "pipeline/jobs/keeping_edits.h"
#include "pipeline/live/recordings.h"
#include "pipeline/segments/segment_formats.h"
#include "pipeline/text/replaced_names.h"
#include "pipeline/text/share_folder.h"
#include "pipeline/transcript/formats/transcript_formats.h"
#include "support/fingerprint.h"
#include "support/platform/file.h"
#include "support/text.h"

namespace earful::cli {
namespace fs = std::filesystem;
namespace {

constexpr auto lock_poll = std::chrono::milliseconds(200);

InputList chosen_inputs(const BatchOptions& options) {
    std::vector<std::string> typed = options.inputs;
    const auto from_standard_input =
        std::ranges::count(typed, "-") + (options.files_from == "-" ? 1 : 0);
    if (from_standard_input > 1)
        fail<UsageError>("standard input can be read only once; give - once");
    if (options.files_from.empty() && typed.empty())
        fail<UsageError>("there is no input; name a file or a folder, or - for standard input");
    if (!options.files_from.empty()) {
        for (const std::string& path : read_path_list(options.files_from))
            typed.push_back(path == "-" ? "./-" : path);
    }
    InputList list = list_inputs(typed);
    if (list.inputs.empty() && list.problems.empty()) {
        fail("there is no audio or video in {}; name files to read them whatever their extensions",
             typed.empty() ? options.files_from : join(typed, ", "));
    }
    for (Input& input : list.inputs) {
        if (input.path == "-" && !options.pipe_name.empty()) input.name = options.pipe_name;
    }
    return list;
}

/// Whether the file or its folder is one of those real paths.
bool is_among(const std::set<std::string>& paths, const fs::path& path) {
    const fs::path real = real_path(path);
    return paths.contains(real.string()) || paths.contains(real.parent_path().string());
}

}  // namespace

void Delivery::publish(DraftFile& draft) const {
    report_renaming(draft.path(), job_->publish(draft));
}

void Delivery::warn_of_replaced_names(const std::vector<std::string>& contents) const {
    if (job_) warn_of_replaced_names_in(join(contents, "\n"), *job_, batch_.context_.console);
}

void Delivery::withdraw(const std::string& extension) const {
    const fs::path path = job_->output(extension);
    if (is_file(path)) report_renaming(path, job_->withdraw(path));
}

void Delivery::report_renaming(const fs::path& path, const std::optional<fs::path>& kept) const {
    if (kept) batch_.context_.console.warning(set_aside_warning(path, *kept));
}

bool Delivery::has_heading() const {
    return !job_ && batch_.inputs().size() > 1 &&
           batch_.settings_.extensions.front().ends_with("txt");
}

void Delivery::deliver(const std::vector<std::string>& contents, Samples duration, bool final) {
    const auto& extensions = batch_.settings_.extensions;
    const auto write = [&] {
        for (std::size_t i = 0; i < contents.size(); ++i)
            report_renaming(job_->output(extensions[i]), job_->publish(extensions[i], contents[i]));
        if (final) job_->finish();
    };
    if (job_ && !attempt(write)) return;
    if (!job_ && !contents.empty()) {
        Console& console = batch_.context_.console;
        if (has_heading()) console.result(heading_for(input_.path, batch_.done_ == 0));
        console.result(contents.front());
    }
    ++batch_.done_;
    batch_.audio_ += duration;
}

bool Delivery::attempt(const std::function<void()>& step) {
    return batch_.attempt(step);
}

std::vector<fs::path> Worker::recordings_of(const std::string& path) const {
    return tracks_named_by(path);
}

Batch::Batch(std::string command, const BatchOptions& options, std::vector<std::string> extensions,
             const Invocation& context, const std::vector<std::string>& other_extensions)
    : context_(context), list_(chosen_inputs(options)), settings_{options.output_folder,
                                                                  std::move(extensions),
                                                                  "",
                                                                  options.redo,
                                                                  std::move(command),
                                                                  options.records,
                                                                  options.audience} {
    if (writes_files()) {
        refuse_file_as_folder(settings_.folder, settings_.extensions);
        keep_results_apart(options, other_extensions);
        check_folder_writable(settings_.folder);
        warn_of_redacted_folder(settings_.folder, context.console);
    }
    std::size_t position = 0;
    std::erase_if(list_.inputs, [&](const Input&) { return !options.shard.holds(position++); });
}

// Results that an earlier run left in an input folder are passed over. Any other such input is
// refused.
void Batch::keep_results_apart(const BatchOptions& options,
                               const std::vector<std::string>& other_extensions) {
    const auto paths_with = [&](const std::vector<std::string>& extensions) {
        std::set<std::string> paths;
        for (const Input& input : inputs()) {
            for (const std::string& extension : extensions) {
                const std::string own = extension.substr(0, extension.find('/'));
                paths.insert(
                    real_path(settings_.folder / fmt::format("{}.{}", input.name.string(), own))
                        .string());
            }
        }
        return paths;
    };
    results_ = paths_with(settings_.extensions);
    const auto others = paths_with(other_extensions);
    std::erase_if(list_.inputs, [&](const Input& input) {
        if (input.path == "-") return false;
        const bool was_found = list_.has_folders && options.files_from.empty() &&
                               std::ranges::count(options.inputs, input.path) == 0;
        if (!is_result(input.path)) return was_found && is_among(others, input.path);
        if (was_found) return true;
        fail<UsageError>("the input {} would be overwritten by a result; choose another -o",
                         input.path);
    });
}

bool Batch::is_result(const fs::path& path) const {
    return is_among(results_, path);
}

void Batch::create_folder_for(const fs::path& path) const {
    if (writes_files() && real_path(path).parent_path() / "" == real_path(settings_.folder) / "")
        create_folder(settings_.folder);
}

ExitStatus Batch::run(Worker& worker) {
    for (const std::string& problem : list_.problems) report(Error(problem));
    for (const Input& input : inputs()) {
        start(input, worker);
        context_.cancellation.throw_if_requested();
    }
    worker.finish();
    worker.summarise();
    summarise();
    return failed_ > 0 ? failed : done;
}

void Batch::start(Input input, Worker& worker) {
    std::unique_ptr<AudioReader> audio;
    const auto open = [&] { audio = worker.open(input.path); };
    if ((!is_prepared_ || !is_file(input.path)) && !attempt(open)) return;
    if (!std::exchange(is_prepared_, true)) {
        auto extensions = settings_.extensions;
        std::ranges::sort(extensions);
        settings_.identity = fingerprint_of(worker.prepare() + join(extensions, ","));
        settings_.keeps_work_apart = worker.changes_words();
    }

    if (writes_files()) input.recordings = worker.recordings_of(input.path);
    std::unique_ptr<JobRecord> job;
    for (bool has_waited = false; writes_files(); has_waited = true) {
        if (!attempt([&] { job = JobRecord::claim(input, settings_); })) return;
        if (job) break;
        worker.finish();  // Holding no job, this process cannot be what the other waits for.
        if (!has_waited)
            context_.console.notice(
                fmt::format("waiting for another process, which has {}", input.name.string()));
        std::this_thread::sleep_for(lock_poll);
        context_.cancellation.throw_if_requested();
    }
    if (job && job->is_finished() && worker.is_whole(*job)) {
        worker.skip(*job);
        ++skipped_;
        return;
    }
    if ((!audio && !attempt(open)) || (job && !attempt([&] { job->start(); }))) return;
    if (job) tell_of_other_name(input, *job, context_.console);
    worker.start(std::move(audio), {*this, std::move(input), std::move(job)});
}

bool Batch::attempt(const std::function<void()>& step) {
    try {
        step();
        return true;
    } catch (const DiskFull&) {
        throw;
    } catch (const Error& error) {
        report(error);
        return false;
    }
}

void Batch::report(const Error& error) {
    context_.console.error(error);
    ++failed_;
}

void Batch::summarise() const {
    if (inputs().size() == 1 && !list_.has_folders) {
        if (skipped_ > 0)
            context_.console.notice(fmt::format("{} is already done; give --redo to do it again",
                                                inputs().front().path));
        return;
    }
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - began_;
    std::string line =
        fmt::format("{} done ({} of audio in {}), {} already done, {} failed", done_,
                    clock_text(to_seconds(audio_)), clock_text(taken.count()), skipped_, failed_);
    if (list_.other_files > 0)
        line += fmt::format(", {} ignored as not audio or video", list_.other_files);
    context_.console.notice(line);
}

void tell_of_other_name(const Input& input, const JobRecord& job, Console& console) {
    if (job.name() == input.name) return;
    console.notice(fmt::format("{} goes to {}, because another input's results have its name",
                               input.path, job.output("*").string()));
}

std::string heading_for(const std::string& source, bool is_first) {
    return fmt::format("{}==> {} <==\n", is_first ? "" : "\n", single_line(source));
}

void refuse_to_overwrite(const std::string& input, const fs::path& output) {
    std::error_code ignored;
    if (fs::equivalent(input, output, ignored)) {
        fail<UsageError>("the output {} is the input itself; choose another", output.string());
    }
}

void check_recording_ids(const Batch& batch) {
    std::map<std::string, const Input*> owners;
    for (const Input& input : batch.inputs()) {
        const auto [owner, is_new] = owners.emplace(recording_id(input.name.string()), &input);
        if (!is_new)
            fail<UsageError>("{} and {} would both be the recording {}; rename one",
                             owner->second->path, input.path, owner->first);
    }
}

void check_single_file(const char* flag, const std::string& path, const Batch& batch) {
    if (path.empty()) return;
    if (path == "-") fail<UsageError>("{} cannot share standard output; give it a file", flag);
    if (batch.inputs().size() != 1) fail<UsageError>("{} takes one input; run each alone", flag);
    refuse_to_overwrite(batch.inputs().front().path, path);
    if (batch.is_result(path))
        fail<UsageError>("{} {} is also one of -o's results; choose another name", flag, path);
    batch.create_folder_for(path);
    check_writable(path);
}

void refuse_file_as_folder(const fs::path& folder, std::vector<std::string> extensions,
                           bool can_print) {
    for (const auto& format : transcript_formats()) extensions.emplace_back(format.name);
    for (const auto& extension : extensions) {
        if (folder.extension() == "." + extension && !is_folder(folder)) {
            fail<UsageError>(
                "-o takes a folder, and {} is named like a file{}", folder.string(),
                can_print ? fmt::format("; to write the file {0}, use `> {0}`", folder.string())
                          : "; Earful names the files in it itself");
        }
    }
}

}  // namespace earful::cli
