#include "pipeline/live/transcript_builder.h"

#include <algorithm>
#include <array>

namespace earful {
namespace {

bool ends_sentence(std::string_view text) {
    constexpr std::array<std::string_view, 6> marks{".", "?", "!", "。", "？", "！"};
    return std::any_of(marks.begin(), marks.end(), [&](auto mark) { return text.ends_with(mark); });
}

}  // namespace

void TranscriptBuilder::add(const LiveEvent& event) {
    if (const auto* listening = std::get_if<ListeningEvent>(&event)) {
        transcript_.model = listening->model;
        transcript_.precision = listening->precision;
        transcript_.gate = listening->gate;
        transcript_.timed_words = true;
    } else if (const auto* commit = std::get_if<CommitEvent>(&event)) {
        add_words(*commit);
    } else if (const auto* end = std::get_if<EndEvent>(&event)) {
        open_segments_.erase(end->speaker);
    } else if (const auto* gap = std::get_if<GapEvent>(&event)) {
        transcript_.gaps.push_back({gap->time, gap->reason});
    }
}

void TranscriptBuilder::add_words(const CommitEvent& commit) {
    auto& segments = transcript_.segments;
    for (const Word& word : commit.words) {
        const auto [open, is_new] = open_segments_.emplace(commit.speaker, segments.size());
        if (is_new) segments.push_back({word.time, "", commit.language, {}, commit.speaker});
        Transcript::Segment& segment = segments[open->second];
        segment.time.end = word.time.end;
        segment.text += word.text;
        segment.words.push_back({word.text, word.time, word.probability, {}});
        if (ends_sentence(word.text)) open_segments_.erase(open);
    }
}

Transcript TranscriptBuilder::transcript() const {
    Transcript whole = transcript_;
    const auto earlier = [](const auto& a, const auto& b) { return a.time.start < b.time.start; };
    std::stable_sort(whole.segments.begin(), whole.segments.end(), earlier);
    std::stable_sort(whole.gaps.begin(), whole.gaps.end(), earlier);

    std::map<std::string, Samples> spoken;
    for (const auto& segment : whole.segments) spoken[segment.language] += segment.time.length();
    const auto most =
        std::max_element(spoken.begin(), spoken.end(),
                         [](const auto& a, const auto& b) { return a.second < b.second; });
    if (most != spoken.end()) whole.language = most->first;
    return whole;
}

}  // namespace earful
