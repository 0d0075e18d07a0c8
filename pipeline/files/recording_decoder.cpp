#include "pipeline/files/recording_decoder.h"

#include <algorithm>
#include <set>

#include "pipeline/clips/noise.h"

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
        record(std::move(found.mapped()));
    } else {
        Open& open = open_.emplace_back(Open{{window.lane, time, {}, {}, {}}, {}});
        if (decoding_.languages.empty()) {
            hold(open, std::move(window.window));
        } else if (decoding_.languages.size() == 1) {
            start(open, std::move(window.window), decoding_.languages.front());
        } else {
            divide_by_language(open, window.window, listen_to_pieces(window.window),
                               decoding_.languages);
        }
    }
    if (tally_.settled()) release_held();
}

void RecordingDecoder::finish() {
    release_held();
}

void RecordingDecoder::hold(Open& open, Window window) {
    auto clip = open_clip(decoding_.recogniser.quick_clips_suffice());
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

LanguageClip RecordingDecoder::listen_to(const Window& window, PieceRun run) const {
    const auto clip = decoding_.recogniser.open_quick_clip();
    clip->append(window.audio(run));
    return {clip->detect_language(decoding_.cancellation),
            window.speech_within(window.time_of(run))};
}

std::vector<LanguageClip> RecordingDecoder::listen_to_pieces(const Window& window) const {
    std::vector<LanguageClip> clips;
    clips.reserve(window.pieces().size());
    for (std::size_t piece = 0; piece < window.pieces().size(); ++piece)
        clips.push_back(listen_to(window, {piece, piece + 1}));
    return clips;
}

// Whisper skips speech in another language than it was told, or translates it, and not surely.
bool RecordingDecoder::redo_if_mixed(Open& open) {
    if (!decoding_.languages.empty() || open.is_divided) return false;
    const WindowReview& review = *open.parts.front().review;
    std::set<std::string> heard{review.language()};
    const auto note = [&](const LanguageClip& clip) {
        if (LanguageTally::overrules(clip.scores, clip.speech, review.language()))
            heard.insert(clip.scores.front().language);
    };
    for (const auto& segment : review.segments()) heard.insert(segment.language);
    for (const PieceRun run : review.weak_runs()) {
        const Window& window = review.window();
        if (window.speech_within(window.time_of(run)) >= LanguageTally::least_sure_speech)
            note(listen_to(window, run));
    }
    if (heard.size() == 1) return false;

    const Window window = review.window();
    const auto clips = listen_to_pieces(window);
    for (const LanguageClip& clip : clips) note(clip);
    open.parts.clear();
    divide_by_language(open, window, clips, {heard.begin(), heard.end()});
    return true;
}

void RecordingDecoder::divide_by_language(Open& open, const Window& window,
                                          std::span<const LanguageClip> clips,
                                          const std::vector<std::string>& allowed) {
    open.is_divided = true;
    const auto languages = follow_switches(clips, allowed);
    for (PieceRun run{}; run.last < languages.size(); run.first = run.last) {
        while (run.last < languages.size() && languages[run.last] == languages[run.first])
            ++run.last;
        start(open, window.part(run), languages[run.first]);
    }
}

void RecordingDecoder::start(Open& open, Window window, const std::string& language,
                             std::unique_ptr<ClipStream> encoded) {
    Part& part = open.parts.emplace_back();
    part.review = std::make_unique<WindowReview>(std::move(window), language, decoding_.settings,
                                                 spoken_[open.result.lane].usual());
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
            attempt.silence = silence_in(clip, attempt.recognition,
                                         part.review->window().time_of(attempt.run).length(),
                                         decoding_.cancellation);
            if (--part.unfinished > 0) return;
            part.review->apply(std::move(part.round));
            next_round(open, part);
        };
        decoding_.queue.add({begin, end});
    }
}

std::unique_ptr<ClipStream> RecordingDecoder::open_clip(bool is_quick) const {
    return is_quick ? decoding_.recogniser.open_quick_clip() : decoding_.recogniser.open_clip();
}

std::unique_ptr<ClipStream> RecordingDecoder::open_clip(Part& part, Attempt& attempt) const {
    if (part.encoded) return std::move(part.encoded);
    const Window& window = part.review->window();
    // A whole window's retry gets the other kind of clip, so that it is a second opinion.
    const bool is_whole = attempt.run.last - attempt.run.first == window.pieces().size();
    auto clip =
        open_clip(!is_whole || decoding_.recogniser.quick_clips_suffice() != attempt.is_retry);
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
    if (redo_if_mixed(open)) return;
    WindowResult& result = open.result;
    for (const Part& part : open.parts) {
        std::ranges::move(part.review->segments(), std::back_inserter(result.segments));
        std::ranges::move(part.review->gaps(), std::back_inserter(result.gaps));
    }
    // A later run may have the model that this one lacked.
    if (std::ranges::none_of(result.gaps, is_language_gap, &Transcript::Gap::reason)) keep_(result);
    record(std::move(result));
    open_.remove_if([&](const Open& one) { return &one == &open; });
}

void RecordingDecoder::record(WindowResult result) {
    for (const Transcript::Segment& segment : result.segments)
        spoken_[result.lane].add({{segment.language, 1}}, segment.time.length());
    results_.push_back(std::move(result));
}

Samples RecordingDecoder::backlog() const {
    Samples total = 0;
    for (const Open& open : open_) total += open.result.time.length();
    return total;
}

}  // namespace earful
