#include "app/desktop/review/transcript_file.h"

#include "app/desktop/stored_file.h"
#include "pipeline/formats/json.h"
#include "support/error.h"
#include "support/file.h"
#include "support/fingerprint.h"

namespace earful::desktop {
namespace fs = std::filesystem;
namespace {

constexpr std::uint64_t largest_transcript = 1'000'000'000;

}  // namespace

TranscriptFile::TranscriptFile(fs::path opened, const Transcript& transcript)
    : opened_(std::move(opened)), expected_(fingerprint_of(to_json(transcript))) {}

fs::path TranscriptFile::save(const Transcript& transcript) {
    const fs::path path =
        opened_.extension() == ".jsonl" ? fs::path(opened_).replace_extension(".json") : opened_;
    fs::path backup;
    if (std::error_code ignored; fs::exists(path, ignored)) {
        const std::string found = read_file(path, largest_transcript);
        if (fingerprint_of(found) != expected_) {
            backup = backup_path(path);
            write_file_atomically(backup, found);
        }
    }
    const std::string content = to_json(transcript);
    create_folder(path.parent_path());
    write_file_atomically(path, content);
    opened_ = path;
    expected_ = fingerprint_of(content);
    return backup;
}

void write_export(const fs::path& path, std::string_view content,
                  std::span<const fs::path> inputs) {
    for (const fs::path& input : inputs) {
        if (std::error_code ignored; fs::equivalent(path, input, ignored))
            fail("{} is the recording itself; choose another name", path.string());
    }
    write_file_atomically(path, content);
}

}  // namespace earful::desktop
