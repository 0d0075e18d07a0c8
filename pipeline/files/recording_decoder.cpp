#include "pipeline/files/recording_decoder.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "pipeline/clips/noise.h"

namespace earful {
namespace {

constexpr int settling_votes = 4;
constexpr Samples settling_speech = milliseconds(45'000);

}  // namespace

RecordingDecoder::RecordingDecoder(ClipQueue::Client& client, const DecodeSettings& settings,
                                   const std::vector<std::string>& languages,
                                   std::vector<WindowResult> stored,
                                   std::function<void(const WindowResult&)> keep)
    : client_(client), settings_(settings), languages_(languages), keep_(std::move(keep)) {
    for (WindowResult& result : stored) {
        const std::pair key{result.lane, result.time.start};
        stored_until_ = std::max(stored_until_, result.time.end);
        stored_[key] = std::move(result);
    }
}

void RecordingDecoder::add(LaneWindow window, std::unique_ptr<ClipStream> encoded) {
    const auto& pieces = window.window.pieces();
    const Interval time{pieces.front().source.start, pieces.back().source.end};
    if (auto found = stored_.extract({window.lane, time.start});
        found && found.mapped().time == time) {
        count(found.mapped().vote);
        record(std::move(found.mapped()));
    } else {
        Open& open = open_.emplace_back(Open{{window.lane, time, {}, {}, {}}, {}});
        if (languages_.empty()) {
            hold(open, std::move(window.window));
        } else if (languages_.size() == 1) {
            start(open, std::move(window.window), languages_.front(), std::move(encoded));
        } else {
            divide_by_language(open, window.window, listen_to_pieces(window.window), languages_);
        }
    }
    // Until the language is settled, windows wait for later ones.
    if (votes_ >= settling_votes || !tally_.leader(settling_speech).empty()) release_held();
    reach(time.end);
}

void RecordingDecoder::count(const LanguageVote& vote) {
    tally_.add({{vote.language, 1}}, vote.weight);
    ++votes_;
}

void RecordingDecoder::hold(Open& open, Window window) {
    auto clip = open_clip(client_.model().quick_clips_suffice());
    clip->append(window.audio());
    auto scores = clip->detect_language(client_.context());
    open.result.vote = {
        scores.front().language,
        std::llround(scores.front().probability * static_cast<double>(window.speech_length()))};
    count(open.result.vote);
    held_.push_back({&open, std::move(window), std::move(clip), std::move(scores)});
}

void RecordingDecoder::release_held() {
    for (Held& held : held_) {
        std::string language = tally_.leader();
        if (overrules(held.scores, held.window.speech_length(), language))
            language = held.scores.front().language;
        start(*held.open, std::move(held.window), language, std::move(held.encoded));
    }
    held_.clear();
}

LanguageClip RecordingDecoder::listen_to(const Window& window, PieceRun run) const {
    const auto clip = client_.model().open_quick_clip();
    clip->append(window.audio(run));
    return {clip->detect_language(client_.context()), window.speech_within(window.time_of(run))};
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
    if (!languages_.empty() || open.is_divided) return false;
    const WindowReview& review = *open.parts.front().review;
    std::set<std::string> heard{review.language()};
    const auto note = [&](const LanguageClip& clip) {
        if (overrules(clip.scores, clip.speech, review.language()))
            heard.insert(clip.scores.front().language);
    };
    for (const auto& segment : review.segments()) heard.insert(segment.language);
    for (const PieceRun run : review.weak_runs()) {
        const Window& window = review.window();
        if (window.speech_within(window.time_of(run)) >= least_sure_speech)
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
    part.review = std::make_unique<WindowReview>(std::move(window), language, settings_,
                                                 spoken_[open.result.lane].usual());
    part.encoded = std::move(encoded);
    next_round(open, part);
}

void RecordingDecoder::next_round(Open& open, Part& part) {
    part.round = part.review->plan();
    part.unfinished = part.round.size();
    if (part.round.empty()) return close_if_done(open);
    for (Attempt& attempt : part.round) {
        const auto begin = [this, &part, &attempt](Context& /*context*/) {
            auto clip = open_clip(part, attempt);
            return ClipTask::Opened{std::move(clip), attempt.request};
        };
        const auto end = [this, &open, &part, &attempt](ClipStream& clip, Recognition recognition,
                                                        Context& context) {
            attempt.recognition = std::move(recognition);
            attempt.silence =
                silence_in(clip, attempt.recognition,
                           part.review->window().time_of(attempt.run).length(), context);
            if (--part.unfinished > 0) return;
            part.review->apply(std::move(part.round));
            next_round(open, part);
        };
        client_.add(Priority::file, {begin, end});
    }
}

std::unique_ptr<ClipStream> RecordingDecoder::open_clip(bool is_quick) const {
    return is_quick ? client_.model().open_quick_clip() : client_.model().open_clip();
}

std::unique_ptr<ClipStream> RecordingDecoder::open_clip(Part& part, Attempt& attempt) const {
    if (part.encoded) return std::move(part.encoded);
    const Window& window = part.review->window();
    // A whole window's retry gets the other kind of clip, so that it is a second opinion.
    const bool is_whole = attempt.run.size() == window.pieces().size();
    auto clip = open_clip(!is_whole || client_.model().quick_clips_suffice() != attempt.is_retry);
    clip->append(window.audio(attempt.run));
    if (attempt.is_retry && languages_.empty()) {  // What was skipped may be in another language.
        const auto scores = clip->detect_language(client_.context());
        if (overrules(scores, window.speech_within(window.time_of(attempt.run)),
                      attempt.request.language)) {
            attempt.request.language = scores.front().language;
        }
    }
    return clip;
}

void RecordingDecoder::close_if_done(Open& open) {
    if (std::ranges::any_of(open.parts, [](const Part& part) { return part.unfinished > 0; }))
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
    reach(reached_);
}

void RecordingDecoder::record(WindowResult result) {
    for (const Transcript::Segment& segment : result.segments)
        spoken_[result.lane].add({{segment.language, 1}}, segment.time.length());
    results_.push_back(std::move(result));
}

void RecordingDecoder::reach(Samples position) {
    reached_ = std::max(reached_, position);
    done_ = std::max(done_.load(), open_.empty() ? reached_ : open_.front().result.time.start);
}

}  // namespace earful
