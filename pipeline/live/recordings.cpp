#include "pipeline/live/recordings.h"

#include "audio/audio_reader.h"
#include "pipeline/transcript/formats/json.h"
#include "pipeline/transcript/formats/transcript_reader.h"
#include "pipeline/transcript/wording.h"
#include "support/error.h"
#include "support/platform/file.h"
#include "support/text.h"

namespace earful {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view microphone_ending = ".microphone.wav";
constexpr std::string_view track_endings = ".microphone .system";

/// Each of two sources is a speaker, and a live session's own transcript numbers no track.
bool is_of_one_file(const Transcript& transcript) {
    return transcript.track > 0 && speakers_in(transcript) == std::set{std::string()};
}

fs::path with_extension(fs::path path, std::string_view extension) {
    return path.replace_extension(extension);
}

fs::path mark_of(const fs::path& events) {
    return events.parent_path() / ('.' + events.stem().string() + ".unfinished");
}

fs::path first_track(const fs::path& events) {
    const fs::path of_two = with_extension(events, microphone_ending);
    return is_file(of_two) ? of_two : with_extension(events, ".wav");
}

/// That file, and after a session's microphone its system audio, if there is any.
std::vector<fs::path> with_other_track(const fs::path& track) {
    const std::string name = track.string();
    if (!name.ends_with(microphone_ending)) return {track};
    const fs::path system = name.substr(0, name.size() - microphone_ending.size()) + ".system.wav";
    return is_file(system) ? std::vector{track, system} : std::vector{track};
}

/// Zero if the crash came before any audio.
Samples duration_of(const fs::path& track) {
    try {
        return AudioDecoder(track, Cancellation::never()).stated_duration().value_or(0);
    } catch (const Error&) {
        return 0;
    }
}

}  // namespace

void mark_unfinished(const fs::path& events) try {
    write_file_atomically(mark_of(events), "", {});
} catch (const Error&) {
    return;  // The session says so when its own files cannot be written.
}

void mark_finished(const fs::path& events) {
    std::error_code ignored;
    fs::remove(mark_of(events), ignored);
}

std::vector<fs::path> unfinished_recordings(const fs::path& folder) {
    std::vector<fs::path> found;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
        const fs::path& path = entry->path();
        std::error_code ignored;
        if (path.extension() == ".jsonl" && is_file(path) && fs::file_size(path, ignored) > 0 &&
            is_file(mark_of(path)))
            found.push_back(path);
    }
    std::ranges::sort(found);
    return found;
}

fs::path finish_recording(const fs::path& events) {
    fs::path path = with_extension(events, ".json");
    if (!is_file(path)) {
        Transcript transcript = read_transcript(events.string());
        transcript.source = first_track(events).string();
        transcript.duration = std::max(transcript.duration, duration_of(transcript.source));
        write_file_atomically(path, to_json(transcript), Audience::of(events));
    }
    mark_finished(events);
    return path;
}

std::vector<fs::path> tracks_heard_in(const Transcript& transcript, const fs::path& track) {
    return is_of_one_file(transcript) ? std::vector{track} : with_other_track(track);
}

void keep_speech_of_track(const fs::path& track, Transcript& transcript) {
    const std::string ending = track.stem().extension().string();
    if (!is_among(ending, track_endings) || is_of_one_file(transcript) ||
        !(transcript.source.ends_with(microphone_ending) || transcript.source.ends_with(".jsonl")))
        return;
    for (const std::string& speaker : speakers_in(transcript)) {
        if (!is_among('.' + speaker, track_endings))
            fail(
                "{} is one of two recordings, and the speakers do not tell which words are in it; "
                "if they all are, give a copy of it under another name",
                track.string());
    }
    std::erase_if(transcript.segments,
                  [&](const Transcript::Segment& one) { return '.' + one.speaker != ending; });
}

std::vector<fs::path> other_names_of_session(const fs::path& name) {
    const bool is_track = is_among(name.extension().string(), track_endings);
    std::vector<fs::path> names;
    for (const char* ending : {"", ".microphone", ".system"})
        names.emplace_back((is_track ? with_extension(name, "") : name).string() + ending);
    std::erase(names, name);
    return names;
}

std::vector<fs::path> tracks_of_session(const fs::path& events) {
    if (!is_file(first_track(events)))
        fail("{} has no recording beside it; put {} back, or give the audio itself",
             events.string(), first_track(events).string());
    return with_other_track(first_track(events));
}

std::vector<fs::path> tracks_named_by(const fs::path& input) {
    if (input.extension() != ".jsonl" || !is_file(first_track(input))) return {};
    return tracks_of_session(input);
}

std::vector<fs::path> audio_of(const Transcript& transcript, const fs::path& path) {
    const fs::path source = path.extension() == ".jsonl" && transcript.source == path.string()
                                ? first_track(path)
                                : fs::path(transcript.source);
    const fs::path folder = path.parent_path();
    if (source.empty()) return {};
    // A redacted recording has its original's name, and is known by the review list beside it.
    if (!redaction_labels_in(valid_utf8(transcript.text())).empty()) {
        const fs::path beside = folder / source.filename();
        if (is_file(beside) && is_file(fs::path(beside).replace_extension("review.tsv")))
            return {beside};
        return {};
    }
    // A relative source starts where the command ran, which is mostly above its output folder.
    for (const fs::path& place :
         {folder / source, folder.parent_path() / source, folder / source.filename(), source}) {
        if (is_file(place)) return tracks_heard_in(transcript, place);
    }
    return {};
}

bool has_its_length(const Transcript& transcript, Samples length) {
    constexpr Samples slack = milliseconds(2000);  // Encoders pad audio, and subtitles outstay it.
    const bool is_exact = !transcript.gate.empty() && !transcript.source.ends_with(".jsonl");
    return length >= transcript.duration - slack &&
           (!is_exact || length <= transcript.duration + slack);
}

bool has_its_length(const Transcript& transcript, const fs::path& recording) {
    const auto stated = AudioDecoder(recording, Cancellation::never()).stated_duration();
    if (!stated || has_its_length(transcript, *stated)) return true;
    // A header may be wrong, or only an estimate.
    AudioReader audio(recording, Observer::nobody(), Cancellation::never());
    while (!audio.read().empty()) {
    }
    return has_its_length(transcript, audio.position());
}

}  // namespace earful
