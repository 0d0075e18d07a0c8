#include "pipeline/batch/recording_decoder.h"

#include <algorithm>

namespace earful {

RecordingDecoder::RecordingDecoder(const Decoding& decoding, std::vector<WindowResult> stored,
                                   std::function<void(const WindowResult&)> keep)
    : decoding_(decoding), keep_(std::move(keep)) {
    for (WindowResult& result : stored) {
        const std::pair key{result.lane, result.time.start};
        stored_[key] = std::move(result);
    }
}

void RecordingDecoder::add(LaneWindow window) {
    const auto& pieces = window.window.pieces();
    const Interval time{pieces.front().source.start, pieces.back().source.end};
    if (auto found = stored_.extract({window.lane, time.start});
        found && found.mapped().time == time) {
        tally_.add(found.mapped().vote);
        results_.push_back(std::move(found.mapped()));
    } else {
        Open& open = open_.emplace_back(Open{{window.lane, time, {}, {}, {}}, {}});
        if (decoding_.languages.empty()) {
            hold(open, std::move(window.window));
        } else if (decoding_.languages.size() == 1) {
            start(open, std::move(window.window), decoding_.languages.front());
        } else {
            divide_by_language(open, window.window);
        }
    }
    if (tally_.settled()) release_held();
}

void RecordingDecoder::finish() {
    release_held();
}

void RecordingDecoder::hold(Open& open, Window window) {
    auto clip = decoding_.recogniser.open_clip();
    clip->append(window.audio());
    auto scores = clip->detect_language(decoding_.cancellation);
    open.result.vote = LanguageTally::vote_of(scores, window.speech_length());
    tally_.add(open.result.vote);
    held_.push_back({&open, std::move(window), std::move(clip), std::move(scores)});
}

void RecordingDecoder::release_held() {
    for (Held& held : held_) {
        const std::string language = tally_.choose(held.scores, held.window.speech_length());
        start(*held.open, std::move(held.window), language, std::move(held.encoded));
    }
    held_.clear();
}

void RecordingDecoder::divide_by_language(Open& open, const Window& window) {
    std::vector<LanguageClip> clips;
    for (std::size_t piece = 0; piece < window.pieces().size(); ++piece) {
        const auto clip = decoding_.recogniser.open_quick_clip();
        clip->append(window.audio({piece, piece + 1}));
        clips.push_back(
            {clip->detect_language(decoding_.cancellation), window.speech_of(piece).length()});
    }
    const auto languages = follow_switches(clips, decoding_.languages);
    for (PieceRun run{}; run.last < languages.size(); run.first = run.last) {
        while (run.last < languages.size() && languages[run.last] == languages[run.first])
            ++run.last;
        start(open, window.part(run), languages[run.first]);
    }
}

void RecordingDecoder::start(Open& open, Window window, const std::string& language,
                             std::unique_ptr<ClipStream> encoded) {
    Part& part = open.parts.emplace_back();
    part.review = std::make_unique<WindowReview>(std::move(window), language, decoding_.settings);
    part.encoded = std::move(encoded);
    next_round(open, part);
}

void RecordingDecoder::next_round(Open& open, Part& part) {
    part.round = part.review->plan();
    part.unfinished = part.round.size();
    if (part.round.empty()) return close_if_done(open);
    for (Attempt& attempt : part.round) {
        const auto begin = [this, &part, &attempt] {
            auto clip = open_clip(part, attempt);
            return std::pair(std::move(clip), attempt.request);
        };
        const auto end = [this, &open, &part, &attempt](ClipStream& clip, Recognition recognition) {
            attempt.recognition = std::move(recognition);
            attempt.silence = clip.silence_probability(decoding_.cancellation);
            if (--part.unfinished > 0) return;
            part.review->apply(std::move(part.round));
            next_round(open, part);
        };
        decoding_.queue.add({begin, end});
    }
}

std::unique_ptr<ClipStream> RecordingDecoder::open_clip(Part& part, Attempt& attempt) const {
    if (part.encoded) return std::move(part.encoded);
    const Window& window = part.review->window();
    auto clip = attempt.is_retry ? decoding_.recogniser.open_quick_clip()
                                 : decoding_.recogniser.open_clip();
    clip->append(window.audio(attempt.run));
    if (attempt.is_retry &&
        decoding_.languages.empty()) {  // What was skipped may be in another language.
        const auto scores = clip->detect_language(decoding_.cancellation);
        if (LanguageTally::overrules(scores, window.speech_within(window.time_of(attempt.run)),
                                     attempt.request.language)) {
            attempt.request.language = scores.front().language;
        }
    }
    return clip;
}

void RecordingDecoder::close_if_done(Open& open) {
    if (std::any_of(open.parts.begin(), open.parts.end(),
                    [](const Part& part) { return part.unfinished > 0; }))
        return;
    WindowResult& result = open.result;
    for (const Part& part : open.parts) {
        std::ranges::move(part.review->segments(), std::back_inserter(result.segments));
        std::ranges::move(part.review->gaps(), std::back_inserter(result.gaps));
    }
    keep_(result);
    results_.push_back(std::move(result));
    open_.remove_if([&](const Open& one) { return &one == &open; });
}

Samples RecordingDecoder::backlog() const {
    Samples total = 0;
    for (const Open& open : open_) total += open.result.time.length();
    return total;
}

}  // namespace earful
