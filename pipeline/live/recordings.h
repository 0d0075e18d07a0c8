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

/// That file, and after a session's microphone any system audio, unless the transcript was made of
/// that track alone.
std::vector<std::filesystem::path> tracks_heard_in(const Transcript& transcript,
                                                   const std::filesystem::path& track);

/// The results of a session of two sources and those of each of its tracks are of one talk. Given
/// the name of one, without an extension, these are the other two.
std::vector<std::filesystem::path> other_names_of_session(const std::filesystem::path& name);

/// If `track` is one of two that the transcript was made of, this takes out what the other says.
/// Throws Error if the speakers no longer tell.
void keep_speech_of_track(const std::filesystem::path& track, Transcript& transcript);

/// The audio that was saved beside a session's events: the microphone's first, if there are two.
/// Throws Error if it is gone.
std::vector<std::filesystem::path> tracks_of_session(const std::filesystem::path& events);

/// The same for any input. Empty if it is no session, or its audio is gone.
std::vector<std::filesystem::path> tracks_named_by(const std::filesystem::path& input);

/// The audio of a transcript that was read from `path`: its source, or a file of that name that has
/// moved with it, and for a live session of two sources both. Empty if there is none.
std::vector<std::filesystem::path> audio_of(const Transcript& transcript,
                                            const std::filesystem::path& path);

/// Whether a recording of that length may be the transcript's. Subtitles, and other programs' JSON,
/// tell only when the last words end.
bool has_its_length(const Transcript& transcript, Samples length);
/// The same for a file, which is read only if its header disagrees. Throws Error.
bool has_its_length(const Transcript& transcript, const std::filesystem::path& recording);

}  // namespace earful
