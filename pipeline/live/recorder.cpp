#include "pipeline/live/recorder.h"

#include <algorithm>

#include "pipeline/transcript/formats/json.h"
#include "support/error.h"

namespace earful {
namespace fs = std::filesystem;

Recorder::Recorder(const std::string& prefix, std::span<const DeviceKind> sources,
                   Audience audience, Samples longest_file)
    : audience_(std::move(audience)), longest_file_(longest_file), tracks_(sources.size()) {
    if (const auto folder = fs::path(prefix).parent_path(); !folder.empty()) create_folder(folder);
    for (int number = 1; !claim(number == 1 ? prefix : fmt::format("{}-{}", prefix, number));)
        ++number;
    text_.emplace(create(prefix_ + ".txt"));
    for (std::size_t i = 0; i < sources.size(); ++i) {
        if (sources.size() > 1) tracks_[i].stem = fmt::format(".{}", name_of(sources[i]));
        tracks_[i].writer.emplace(create(audio_path(tracks_[i])));
    }
}

File Recorder::create(const std::string& path) const {
    return File(path, File::Mode::create, audience_);
}

bool Recorder::claim(const std::string& prefix) {
    for (const char* ending :
         {".jsonl", ".json", ".txt", ".wav", ".microphone.wav", ".system.wav"}) {
        if (is_name_taken(prefix + ending)) return false;
    }
    try {
        events_.emplace(create(prefix + ".jsonl"));
    } catch (const Error&) {
        if (is_name_taken(prefix + ".jsonl")) return false;  // Another program was quicker.
        throw;
    }
    prefix_ = prefix;
    return true;
}

std::string Recorder::audio_path(const Track& track) const {
    return prefix_ + track.stem + (track.part == 1 ? "" : fmt::format(".{}", track.part)) + ".wav";
}

WavWriter& Recorder::room_for(Track& track, Samples length) {
    if (!track.writer || track.writer->length() + length > longest_file_) {
        ++track.part;
        track.writer.emplace(create(audio_path(track)));
    }
    track.length += length;
    return *track.writer;
}

void Recorder::write(std::size_t source, std::span<const float> samples) {
    room_for(tracks_[source], std::ssize(samples)).write(samples);
}

void Recorder::write_silence(std::size_t source, Samples length) {
    constexpr Samples step = milliseconds(60'000);
    for (; length > 0; length -= step)
        room_for(tracks_[source], std::min(length, step)).write_silence(std::min(length, step));
}

void Recorder::write(const LiveEvent& event) {
    if (std::holds_alternative<DraftEvent>(event)) return;
    LiveEvent by_source = event;
    if (auto* commit = std::get_if<CommitEvent>(&by_source)) commit->person.clear();
    builder_.add(by_source);
    events_->write(to_json(event));
    text_->write(lines_.append(event));
}

Transcript Recorder::transcript() const {
    Transcript transcript = builder_.transcript();
    transcript.source = prefix_ + tracks_.front().stem + ".wav";
    for (const Track& track : tracks_)
        transcript.duration = std::max(transcript.duration, track.length);
    return transcript;
}

void Recorder::finish(const Transcript& transcript) {
    text_->write(lines_.finish());
    const std::string path = prefix_ + ".json";
    if (is_name_taken(path))
        fail("{} was saved before the recording ended, and is left alone; all the words are in {}l",
             path, path);
    write_file_atomically(path, to_json(transcript), audience_);
}

}  // namespace earful
