#include "pipeline/transcript/transcript_builder.h"

#include "pipeline/transcript/written_language.h"
#include "support/text.h"

namespace earful {

void TranscriptBuilder::add(const LiveEvent& event) {
    if (const auto* listening = std::get_if<ListeningEvent>(&event)) {
        transcript_.model = listening->model;
        transcript_.precision = listening->precision;
        transcript_.gate = listening->gate;
        transcript_.timed_words = listening->timed_words;
    } else if (const auto* commit = std::get_if<CommitEvent>(&event)) {
        add_words(*commit);
    } else if (const auto* end = std::get_if<EndEvent>(&event)) {
        open_segments_.erase(end->speaker);
    } else if (const auto* gap = std::get_if<GapEvent>(&event)) {
        transcript_.gaps.push_back({gap->time, gap->reason, gap->speaker});
    }
}

void TranscriptBuilder::add_words(const CommitEvent& commit) {
    auto& segments = transcript_.segments;
    if (const auto open = open_segments_.find(commit.speaker); open != open_segments_.end()) {
        const Transcript::Segment& last = segments[open->second];
        if (last.model != commit.model || last.speaker != commit.label() ||
            (!commit.model.empty() && last.language != commit.language))
            open_segments_.erase(open);
    }
    for (const Word& word : commit.words) {
        const auto [open, is_new] = open_segments_.emplace(commit.speaker, segments.size());
        if (is_new)
            segments.push_back({word.time, "", commit.language, {}, commit.label(), commit.model});
        Transcript::Segment& segment = segments[open->second];
        segment.time.end = word.time.end;
        segment.text += word.text;
        if (!transcript_.timed_words) continue;
        segment.words.push_back({word.text, word.time, word.probability, {}});
        if (ends_sentence(word.text)) open_segments_.erase(open);
    }
}

Transcript TranscriptBuilder::transcript() const {
    Transcript whole = transcript_;
    fill_in_languages(whole);
    whole.credit_models();
    whole.put_in_order();
    return whole;
}

}  // namespace earful
