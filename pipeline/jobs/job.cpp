#include "pipeline/jobs/job.h"

#include <fcntl.h>
#include <nlohmann/json.hpp>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>

#include "support/error.h"
#include "support/fingerprint.h"

namespace earful {
namespace fs = std::filesystem;
namespace {

constexpr int record_version = 1;
constexpr std::uint64_t largest_record = 1U << 30U;
constexpr std::string_view finished_line = "{\"finished\":true}\n";

/// A disk that has no locks counts as free.
bool try_to_lock(const File& file) {
    return ::flock(file.descriptor(), LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

fs::path set_aside(const fs::path& path) {
    std::error_code error;
    fs::path kept = backup_path(path);
    if (::rename(fs::canonical(path, error).c_str(), kept.c_str()) != 0) fail_to_write(kept);
    return kept;
}

void seek(const File& file, std::uint64_t offset) {
    ::lseek(file.descriptor(), static_cast<off_t>(offset), SEEK_SET);
}

}  // namespace

Job::Job(const JobSettings& settings, fs::path name, File record)
    : settings_(&settings), name_(std::move(name)), record_(std::move(record)) {}

std::unique_ptr<Job> Job::claim(const Input& input, const JobSettings& settings) {
    std::error_code ignored;
    // What comes through a pipe is new each time.
    const bool is_file = input.path != "-" && fs::is_regular_file(input.path, ignored);
    const std::string content = is_file ? fingerprint_of_file(input.path) : "";
    const std::string source =
        fingerprint_of(is_file ? fs::canonical(input.path, ignored).string() : input.path);
    const fs::path records = settings.folder / ".earful";
    create_folder(records);
    for (int number = 0;; ++number) {
        fs::path name = input.name;
        if (number > 0) name += fmt::format("-{}", number + 1);
        File record(records / (fingerprint_of(name.string()) + ".jsonl"), O_RDWR | O_CREAT);
        if (!try_to_lock(record)) return nullptr;
        std::unique_ptr<Job> job(new Job(settings, std::move(name), std::move(record)));
        if (job->read_record(source, content)) return job;
    }
}

bool Job::read_record(const std::string& source, const std::string& input) {
    const nlohmann::ordered_json own{{"version", record_version},
                                     {"source", source},
                                     {"input", input},
                                     {"settings", settings_->identity}};
    header_ = own.dump() + '\n';
    if (!input.empty()) owner_ = source;
    std::string text(std::min(record_.size(), largest_record), '\0');
    record_.read_at(0, std::as_writable_bytes(std::span(text)));
    const std::size_t header_size = text.find('\n') + 1;
    const auto stored = nlohmann::json::parse(
        text.substr(0, std::min(header_size, 2 * header_.size())), nullptr, false);
    if (!stored.is_object()) return true;
    const auto has = [&](const char* key, const nlohmann::json& value) {
        return stored.contains(key) && stored.at(key) == value;
    };

    // A file that has only moved is still the same input.
    const bool same_input = !input.empty() && has("input", input);
    if (!same_input && !has("source", source)) return count_outputs() == 0;
    if (!same_input || !has("settings", settings_->identity) || !has("version", record_version) ||
        settings_->redo)
        return true;

    header_ = text.substr(0, header_size);
    if (text.compare(header_size, finished_line.size(), finished_line) == 0) {
        is_finished_ = count_outputs() == settings_->extensions.size();
        return true;
    }
    // A crash or a full disk may have torn the last line.
    valid_bytes_ = header_size;
    for (std::size_t end = 0; (end = text.find('\n', valid_bytes_)) != std::string::npos;
         valid_bytes_ = end + 1) {
        kept_.push_back(text.substr(valid_bytes_, end - valid_bytes_));
    }
    return true;
}

fs::path Job::output(std::string_view extension) const {
    return settings_->folder / fmt::format("{}.{}", name_.string(), extension);
}

std::size_t Job::count_outputs() const {
    const auto& extensions = settings_->extensions;
    return static_cast<std::size_t>(
        std::count_if(extensions.begin(), extensions.end(), [&](const auto& extension) {
            std::error_code ignored;
            return fs::exists(output(extension), ignored);
        }));
}

void Job::start() {
    for (const auto& extension : settings_->extensions) {
        create_folder(output(extension).parent_path());
        check_writable(output(extension));
    }
    if (valid_bytes_ == 0) {
        // Over the old header, not after emptying the file, so that the name always has an owner.
        record_.truncate(std::min<std::uint64_t>(record_.size(), header_.size()));
        record_.write(header_);
    } else {
        record_.truncate(valid_bytes_);
        seek(record_, valid_bytes_);
    }
}

void Job::keep(std::string_view line) const {
    record_.write(fmt::format("{}\n", line));
}

std::unique_ptr<DraftFile> Job::draft(std::string_view extension) const {
    return std::make_unique<DraftFile>(output(extension),
                                       fingerprint_of(name_.string() + std::string(extension)));
}

fs::path Job::receipt(const fs::path& output, const std::string& contents) const {
    const std::string key = fmt::format("{} {} {} {} {}", owner_, settings_->command,
                                        name_.string(), output.filename().string(), contents);
    return record_.path().parent_path() / (fingerprint_of(key) + ".wrote");
}

std::optional<fs::path> Job::publish(DraftFile& draft) const {
    const fs::path& path = draft.path();
    if (!draft.file().is_regular()) return std::nullopt;
    std::error_code error;
    const std::string fresh = fingerprint_of_contents(draft.file().path());
    const std::string old =
        fs::is_regular_file(path, error) ? fingerprint_of_contents(path) : fresh;
    if (!owner_.empty()) const File made(receipt(path, fresh), O_WRONLY | O_CREAT);

    std::optional<fs::path> kept;
    if (old != fresh && !fs::exists(receipt(path, old), error)) kept = set_aside(path);
    draft.commit();
    if (old != fresh) fs::remove(receipt(path, old), error);
    return kept;
}

std::optional<fs::path> Job::withdraw(const fs::path& path) const {
    std::error_code ignored;
    const fs::path own = receipt(path, fingerprint_of_contents(path));
    if (!fs::exists(own, ignored)) return set_aside(path);
    if (fs::remove(path, ignored)) fs::remove(own, ignored);
    return std::nullopt;
}

void Job::finish() const {
    seek(record_, header_.size());
    record_.write(finished_line);
    record_.truncate(header_.size() + finished_line.size());
}

}  // namespace earful
