#include "pipeline/jobs/job_record.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "pipeline/jobs/folder_records.h"
#include "pipeline/jobs/keeping_edits.h"
#include "support/error.h"
#include "support/fingerprint.h"

namespace earful {
namespace fs = std::filesystem;
namespace {

constexpr int record_version = 1;
constexpr std::uint64_t largest_record = 1U << 30U;
constexpr std::string_view finished_line = "{\"finished\":true}\n";

fs::path record_name(const std::string& job) {
    return fingerprint_of(job) + ".jsonl";
}

fs::path receipt_name(const std::string& owner, const std::string& command, const std::string& job,
                      const fs::path& output, const std::string& contents) {
    return fingerprint_of(fmt::format("{} {} {} {} {}", owner, command, job,
                                      output.filename().string(), contents)) +
           ".wrote";
}

nlohmann::json header_in(const fs::path& path) {
    constexpr std::uint64_t longest_header = 1024;
    const File record(path);
    const std::string start = record.bytes_at(0, std::min(record.size(), longest_header));
    return nlohmann::json::parse(start.substr(0, start.find('\n')));
}

}  // namespace

JobRecord::JobRecord(const JobSettings& settings, fs::path name, File record)
    : settings_(&settings), name_(std::move(name)), record_(std::move(record)) {}

std::unique_ptr<JobRecord> JobRecord::claim(const Input& input, const JobSettings& settings) {
    std::error_code ignored;
    // What comes through a pipe is new each time.
    const bool lasting = input.path != "-" && is_file(input.path);
    const std::string content = lasting ? fingerprint_of_file(input.path) : "";
    const std::string source =
        fingerprint_of(lasting ? fs::canonical(input.path, ignored).string() : input.path);
    std::string sound;
    for (const fs::path& recording : input.recordings) sound += fingerprint_of_file(recording);
    const fs::path records =
        settings.records.empty() ? settings.folder / ".earful" : settings.records;
    const Audience audience = settings.audience & Audience::of(input.path);
    create_folder(records);
    for (int number = 0;; ++number) {
        fs::path name = input.name;
        if (number > 0) name += fmt::format("-{}", number + 1);
        File record(records / record_name(name.string()), File::Mode::update, audience);
        if (!record.try_lock()) return nullptr;
        std::unique_ptr<JobRecord> job(new JobRecord(settings, std::move(name), std::move(record)));
        job->audience_ = audience;
        job->wanted_name_ = input.name;
        job->input_path_ = input.path;
        if (job->read_record(source, content, sound)) return job;
    }
}

bool JobRecord::exists(const std::string& name, const fs::path& records) {
    return is_file(records / record_name(name));
}

bool JobRecord::is_result(const fs::path& file, const std::string& name, const std::string& command,
                          const fs::path& records) try {
    if (!exists(name, records)) return false;
    const nlohmann::json header = header_in(records / record_name(name));
    return is_there(records / receipt_name(header.at("source"), command + header.value("with", ""),
                                           name, file, fingerprint_of_contents(file)));
} catch (const Error&) {
    return false;
} catch (const nlohmann::json::exception&) {
    return false;
}

bool JobRecord::is_input(const fs::path& file, const std::string& name,
                         const fs::path& records) try {
    return header_in(records / record_name(name)).at("input") == fingerprint_of_file(file);
} catch (const Error&) {
    return false;
} catch (const nlohmann::json::exception&) {
    return false;
}

bool JobRecord::read_record(const std::string& source, const std::string& input,
                            const std::string& sound) {
    nlohmann::ordered_json own{{"version", record_version},
                               {"source", source},
                               {"input", input},
                               {"settings", settings_->identity}};
    const std::string& command = settings_->command;
    if (const auto space = command.find(' '); space != std::string::npos)
        own["with"] = command.substr(space);
    if (!sound.empty()) own["sound"] = sound;
    header_ = own.dump() + '\n';
    if (!input.empty()) owner_ = source;
    const std::string text = record_.bytes_at(0, std::min(record_.size(), largest_record));
    const std::size_t header_size = text.find('\n') + 1;
    const auto stored = nlohmann::json::parse(
        text.substr(0, std::min(header_size, 2 * header_.size())), nullptr, false);
    if (!stored.is_object()) return true;
    const auto has = [&](const char* key, const nlohmann::json& value) {
        return stored.contains(key) && stored.at(key) == value;
    };

    // A file that has only moved is still the same input.
    has_same_input_ = !input.empty() && has("input", input);
    if (!has_same_input_ && !has("source", source)) return count_outputs() == 0;
    has_same_settings_ = has("settings", settings_->identity) && has("version", record_version) &&
                         (!stored.contains("with") || has("with", own.value("with", "")));
    // Results outlast a recording that was deleted.
    const bool has_same_sound = sound.empty() || !stored.contains("sound") || has("sound", sound);
    if (!has_same_input_ || !has_same_settings_ || !has_same_sound || settings_->redo) return true;

    header_ = text.substr(0, header_size);
    if (text.compare(header_size, finished_line.size(), finished_line) == 0) {
        is_finished_ = count_outputs() == settings_->extensions.size();
        return true;
    }
    valid_bytes_ = read_kept(text);
    if (const auto apart = place_apart(); apart && is_file(*apart)) {
        if (const std::string more = read_file(*apart, largest_record); more.starts_with(header_))
            valid_bytes_apart_ = read_kept(more);
    }
    return true;
}

std::uint64_t JobRecord::read_kept(const std::string& text) {
    // A crash or a full disk may have torn the last line.
    std::size_t done = header_.size();
    for (std::size_t end = 0; (end = text.find('\n', done)) != std::string::npos; done = end + 1)
        kept_.push_back(text.substr(done, end - done));
    return done;
}

std::optional<fs::path> JobRecord::place_apart() const {
    const auto folder = settings_->keeps_work_apart ? records_for_all("unfinished") : std::nullopt;
    if (!folder) return std::nullopt;
    return *folder / record_name(real_path(record_.path()).string());
}

fs::path JobRecord::output(std::string_view extension) const {
    return settings_->folder / fmt::format("{}.{}", name_.string(), extension);
}

std::size_t JobRecord::count_outputs() const {
    const auto& extensions = settings_->extensions;
    return static_cast<std::size_t>(std::ranges::count_if(
        extensions, [&](const auto& extension) { return is_there(output(extension)); }));
}

void JobRecord::start() {
    for (const auto& extension : settings_->extensions) {
        create_folder(output(extension).parent_path());
        check_writable(output(extension));
    }
    record_.restrict_to(audience_);  // It will hold the text.
    if (valid_bytes_ == 0) {
        // Over the old header, not after emptying the file, so that the name always has an owner.
        drop_kept();
        record_.write(header_);
    } else {
        record_.truncate(valid_bytes_);
        record_.seek(valid_bytes_);
    }
    if (const auto apart = place_apart()) {
        create_folder(apart->parent_path());
        apart_.emplace(*apart, File::Mode::update, Audience::owner_only());
        apart_->truncate(valid_bytes_apart_);
        apart_->seek(valid_bytes_apart_);
        if (valid_bytes_apart_ == 0) apart_->write(header_);
    }
}

void JobRecord::keep(std::string_view line) const {
    if (apart_ || !settings_->keeps_work_apart)
        (apart_ ? *apart_ : record_).write(fmt::format("{}\n", line));
}

void JobRecord::drop_kept() const {
    record_.truncate(std::min<std::uint64_t>(record_.size(), header_.size()));
    drop_kept_apart();
}

void JobRecord::drop_kept_apart() const {
    if (!apart_) return;
    apart_->truncate(0);  // Windows cannot remove it while it is open.
    std::error_code ignored;
    fs::remove(apart_->path(), ignored);
}

std::unique_ptr<DraftFile> JobRecord::draft(std::string_view extension) const {
    return std::make_unique<DraftFile>(output(extension), audience_,
                                       fingerprint_of(name_.string() + std::string(extension)));
}

fs::path JobRecord::receipt(const fs::path& output, const std::string& contents) const {
    return records() / receipt_name(owner_, settings_->command, name_.string(), output, contents);
}

bool JobRecord::wrote(const fs::path& path) const {
    return is_there(receipt(path, fingerprint_of_contents(path)));
}

void JobRecord::adopt(const fs::path& path) const {
    const File made(receipt(path, fingerprint_of_contents(path)), File::Mode::update);
}

void JobRecord::disown(const fs::path& path) const {
    std::error_code ignored;
    fs::remove(receipt(path, fingerprint_of_contents(path)), ignored);
}

fs::path JobRecord::note(std::string_view extension) const {
    return note_of(name_.string(), extension, records());
}

fs::path JobRecord::note_of(const std::string& name, std::string_view extension,
                            const fs::path& records) {
    return records / record_name(name).replace_extension(extension);
}

std::optional<fs::path> JobRecord::publish(DraftFile& draft) const {
    if (!draft.file().is_regular()) return std::nullopt;
    const fs::path fresh = receipt(draft.path(), fingerprint_of_contents(draft.file().path()));
    if (!owner_.empty()) const File made(fresh, File::Mode::update);
    std::error_code ignored;
    fs::path old = fresh;
    auto kept = commit_keeping_edits(draft, [&](const std::string& contents) {
        return is_there(old = receipt(draft.path(), contents));
    });
    if (old != fresh) fs::remove(old, ignored);
    return kept;
}

std::optional<fs::path> JobRecord::publish(std::string_view extension,
                                           std::string_view contents) const {
    const auto file = draft(extension);
    file->write(contents);
    return publish(*file);
}

std::optional<fs::path> JobRecord::withdraw(const fs::path& path) const {
    std::error_code ignored;
    const fs::path own = receipt(path, fingerprint_of_contents(path));
    if (!is_there(own)) return set_aside(path);
    if (fs::remove(path, ignored)) fs::remove(own, ignored);
    return std::nullopt;
}

void JobRecord::finish() const {
    record_.seek(header_.size());
    record_.write(finished_line);
    record_.truncate(header_.size() + finished_line.size());
    drop_kept_apart();
}

}  // namespace earful
