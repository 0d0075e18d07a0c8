#include "app/desktop/review/transcript_file.h"

#include "pipeline/formats/json.h"
#include "pipeline/formats/transcript_reader.h"
#include "support/error.h"
#include "support/file.h"
#include "support/fingerprint.h"
#include "support/text_file.h"

namespace earful::desktop {
namespace fs = std::filesystem;
namespace {

/// Unless the old content has the `expected` fingerprint, it is kept. Returns where.
fs::path replace_file(const fs::path& path, std::string_view content, const std::string& expected) {
    fs::path backup;
    if (std::error_code ignored; fs::exists(path, ignored)) {
        const std::string found = read_file(path, largest_transcript_file);
        if (fingerprint_of(found) != expected) {
            backup = backup_path(path);
            write_file_atomically(backup, found);
        }
    }
    create_folder(path.parent_path());
    write_file_atomically(path, content);
    return backup;
}

}  // namespace

TranscriptFile::TranscriptFile(fs::path opened, std::string expected)
    : opened_(std::move(opened)), expected_(std::move(expected)) {}

std::pair<TranscriptFile, Transcript> TranscriptFile::open(const fs::path& path) {
    std::string bytes = read_file(path, largest_transcript_file);
    std::string expected = fingerprint_of(bytes);
    Observer silent;
    Transcript transcript = parse_transcript(decoded_text(std::move(bytes), path), path, silent);
    if (path.extension() == ".jsonl") expected = fingerprint_of(to_json(transcript));
    return {TranscriptFile(path, std::move(expected)), std::move(transcript)};
}

fs::path TranscriptFile::save(const Transcript& transcript) {
    const fs::path path =
        opened_.extension() == ".jsonl" ? fs::path(opened_).replace_extension(".json") : opened_;
    const std::string content = to_json(transcript);
    fs::path backup = replace_file(path, content, expected_);
    opened_ = path;
    expected_ = fingerprint_of(content);
    return backup;
}

bool is_transcript(const fs::path& path) {
    const fs::path name = path.extension().string().starts_with(".bak") ? path.stem() : path;
    return name.extension() == ".json" || name.extension() == ".jsonl";
}

void export_beside(const fs::path& transcript, const TranscriptFormat& format) {
    const std::string content = format.write(read_transcript(transcript), {});
    replace_file(fs::path(transcript).replace_extension(format.name), content,
                 fingerprint_of(content));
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
