#pragma once

#include <filesystem>
#include <vector>

#include "pipeline/transcript/transcript.h"

// Finds and completes what a Recorder has left.
namespace earful {

/// Leaves a hidden note beside a session's files, since a transcript that is absent may only have
/// been renamed. Neither throws: a full disk must not end the transcription.
void mark_unfinished(const std::filesystem::path& events);
void mark_finished(const std::filesystem::path& events);

/// The events files in `folder` that are still marked.
std::vector<std::filesystem::path> unfinished_recordings(const std::filesystem::path& folder);

/// Writes the transcript that the session would have ended with, unless it did. Returns its path.
/// Throws Error.
std::filesystem::path finish_recording(const std::filesystem::path& events);

/// The audio of a transcript that was read from `path`: its source, or a file of that name that has
/// moved with it, and for a live session of two sources both. Empty if there is none.
std::vector<std::filesystem::path> audio_of(const Transcript& transcript,
                                            const std::filesystem::path& path);

}  // namespace earful
