#include "pipeline/text/second_hearing.h"

#include <algorithm>
#include <set>

#include "models/store/store.h"
#include "pipeline/files/cross_talk.h"
#include "pipeline/live/recordings.h"

namespace earful {
namespace {

/// The transcript's own model hears just what it heard before, and needs no download.
TranscriberOptions listening_options(const Transcript& transcript, const std::string& typed_model) {
    TranscriberOptions options;
    options.model = typed_model;
    options.translate = transcript.task == Task::translate;
    if (!typed_model.empty()) return options;
    const CatalogueEntry* own = find_in_catalogue(transcript.model);
    const bool was_routed = transcript.model == default_recognisers(Use::files).front() ||
                            std::ranges::any_of(transcript.segments,
                                                [](const auto& one) { return !one.model.empty(); });
    if (!was_routed && own != nullptr && own->role == Role::recogniser &&
        own->capabilities.times_words && is_on_this_machine(*own))
        options.model = own->name;
    const auto& known =
        find_in_catalogue(options.model.empty() ? default_recognisers(Use::files).back()
                                                : options.model)
            ->capabilities.languages;
    const auto is_in_it = [&](const Transcript::Segment& segment) {
        return segment.language.empty() || segment.language == transcript.language;
    };
    if (std::ranges::binary_search(known, transcript.language) &&
        std::ranges::all_of(transcript.segments, is_in_it))
        options.language = transcript.language;
    return options;
}

/// At least one, even if nothing was heard.
std::vector<Document> each_channel_of(const Transcript& heard) {
    std::set<std::string> channels;
    for (const Transcript::Segment& segment : heard.segments) channels.insert(segment.speaker);
    if (channels.empty()) channels.emplace();
    std::vector<Document> documents;
    for (const std::string& channel : channels) {
        Transcript own = heard;
        std::erase_if(own.segments, [&](const auto& one) { return one.speaker != channel; });
        documents.emplace_back(std::move(own), heard.source);
    }
    return documents;
}

}  // namespace

SecondHearing::SecondHearing(const Transcript& transcript, const std::string& model,
                             std::size_t threads, Precision precision, Observer& observer,
                             const Cancellation& cancellation)
    : options_(listening_options(transcript, model)),
      downloads_(observer),
      cancellation_(cancellation),
      threads_(threads),
      precision_(precision) {}

std::vector<Document> SecondHearing::listen(const std::string& path, const std::string& track,
                                            Channels channels, const ProgressSink& progress,
                                            std::vector<Interval> only) {
    if (!engine_) engine_ = Engine::shared(threads_, precision_);
    if (!plan_) plan_ = engine_->plan(options_, downloads_, cancellation_);
    auto audio = open_recording(path, cancellation_, track, channels);
    if (!only.empty()) audio->keep_only(std::move(only));
    return each_channel_of(
        engine_->submit(plan_, std::move(audio), downloads_)->wait(downloads_, progress));
}

Samples echo_delay_in(const std::filesystem::path& recording, const std::string& track,
                      const Cancellation& cancellation) {
    const auto open = [&](Channels channels) {
        return open_recording(recording.string(), cancellation, track, channels);
    };
    const std::size_t channels = open(Channels::mixed)->source_format().channels;
    if (channels == 1 || channels > AudioReader::most_lanes) return 0;
    const auto audio = open(Channels::split);
    CrossTalk cross_talk(audio->lanes());
    for (bool ended = false; !ended; cross_talk.settle(ended)) {
        ended = audio->read().empty();
        for (std::size_t lane = 0; lane < audio->lanes(); ++lane)
            cross_talk.push(lane, audio->lane(lane));
    }
    return cross_talk.longest_delay();
}

Samples margin_after_hearing(const Transcript& transcript, const std::string& model) {
    constexpr Samples narrow = milliseconds(100);
    // Only the default model's times are exact, and those have been measured in English alone.
    const TranscriberOptions listening = listening_options(transcript, model);
    const auto is_english = [&](const Transcript::Segment& segment) {
        return (segment.language.empty() ? transcript.language : segment.language) == "en";
    };
    const bool is_exact =
        (listening.model.empty() || listening.model == default_recognisers(Use::files).front()) &&
        !listening.translate && transcript.timed_words &&
        std::ranges::all_of(transcript.segments, is_english);
    return is_exact ? narrow : wide_margin;
}

}  // namespace earful
