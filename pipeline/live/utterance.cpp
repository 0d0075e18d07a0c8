#include "pipeline/live/utterance.h"

#include <algorithm>
#include <utility>

#include "pipeline/routing/opinion.h"
#include "pipeline/transcript/repetition.h"
#include "support/text.h"

namespace earful {
namespace {

constexpr std::size_t context_tokens = 32;
/// Less speech than this after the last word is a laugh, a breath or the error in that word's time.
constexpr Samples least_leftover = milliseconds(2000);

std::vector<Token> tokens_of(std::span<const Word> words) {
    std::vector<Token> tokens;
    for (const Word& word : words)
        tokens.insert(tokens.end(), word.tokens.begin(), word.tokens.end());
    return tokens;
}

}  // namespace

Utterance::Utterance(std::size_t serial, Interval speech, Samples audio_start,
                     std::span<const float> audio, std::vector<float> lead,
                     const LivePolicy& policy)
    : serial_(serial),
      policy_(&policy),
      pace_(&policy.routine),
      speech_(speech),
      stretches_{speech},
      audio_start_(audio_start),
      audio_(audio.begin(), audio.end()),
      lead_(std::move(lead)),
      decoded_until_(speech.start),
      committed_until_(speech.start) {}

void Utterance::hear(std::span<const float> audio, bool is_speech) {
    audio_.insert(audio_.end(), audio.begin(), audio.end());
    if (!is_speech) return;
    const Samples start = heard_until() - std::ssize(audio);
    if (start - speech_.end >= LivePolicy::short_pause) stretches_.push_back({start, start});
    speech_.end = stretches_.back().end = heard_until();
}

void Utterance::close() {
    closed_ = true;
    audio_.resize(static_cast<std::size_t>(std::max<Samples>(0, clip_end() - audio_start_)));
}

Interval Utterance::skip_to(Samples position) {
    const Interval skipped{std::min(committed_until_, position), position};
    restart_at(position);
    finished_ = closed_ && position >= clip_end();
    return skipped;
}

bool Utterance::wants_pass() const {
    const Samples fresh = undecoded().length();
    if (finished_ || newest_ || fresh == 0) return false;
    if (closed_ || pause() >= policy_->tail) return true;
    if (may_be_over()) return decoded_until_ < speech_.end + pace_->glance.value_or(0);
    // A draft that started in a pause might hold up the final pass, so it can wait a little.
    return fresh >= pace_->draft_interval + (pause() > 0 ? policy_->tail : 0);
}

std::vector<float> Utterance::next_lead() const {
    // Without a pause at its end, its last word could pass for the next utterance's first.
    if (pause() < policy_->tail) return {};
    std::vector<float> lead = lead_;
    lead.insert(lead.end(), audio_.begin(), audio_.end());
    lead.erase(lead.begin(), lead.end() - std::min(std::ssize(lead), policy_->lead));
    return lead;
}

ClipJob Utterance::plan(std::span<const Token> earlier, std::size_t longest_prefix) {
    while (tokens_of(prefix_).size() > longest_prefix) cut_before(1);
    ClipJob job;
    job.serial = serial_;
    job.time = {audio_start_, std::min(clip_end(), audio_start_ + policy_->longest_clip)};
    job.audio.assign(audio_.begin(), audio_.begin() + job.time.length());
    const bool may_be_final = closed_ || may_be_over();

    job.kept = kept_;

    DecodeRequest& request = job.request;
    request.detail = Detail::words;
    if (has_committed_) request.language = language_;
    request.prefix = tokens_of(prefix_);
    request.draft = tokens_of(draft_);
    request.circumstances = circumstances(!may_be_final || job.time.end < clip_end());
    if (wants_context_) {
        earlier = earlier.first(earlier.size() - std::min(earlier.size(), request.prefix.size()));
        earlier = earlier.last(std::min(earlier.size(), context_tokens));
        request.circumstances.earlier.assign(earlier.begin(), earlier.end());
        request.circumstances.lead = lead_;
    }
    request.most_tokens = most_tokens_in(job.time.end - committed_until_);
    return job;
}

Circumstances Utterance::circumstances(bool goes_on) const {
    const auto in_clip = [&](Interval time) {
        return Interval{time.start - audio_start_, time.end - audio_start_};
    };
    Circumstances known{{}, "", prefix_, goes_on};
    known.is_tentative = !goes_on && !closed_ && pause() < policy_->tail;
    std::ranges::transform(stretches_, std::back_inserter(known.speech), in_clip);
    for (Word& word : known.committed) word.time = in_clip(word.time);
    return known;
}

void Utterance::absorb(ClipJob job) {
    if (job.time.start != audio_start_) return;  // It was skipped meanwhile.
    decoded_until_ = job.time.end;
    pace_ = job.is_routine ? &policy_->routine : &policy_->careful;
    language_ = job.request.language;
    wordless_reason_ = job.is_noise ? gap_reason::noise : gap_reason::unrecognised;
    if (!job.omitted_for.empty()) wordless_reason_ = job.omitted_for;
    was_prompted_ = !job.request.prefix.empty() || !job.request.circumstances.earlier.empty();
    if (job.cut_off) drop_loop(job.words);
    if (!policy_->has_word_times) estimate_times(job.words);
    Samples earliest = committed_until_;
    for (Word& word : job.words) {
        const Samples latest = std::max(earliest, speech_.end);
        const Samples start = std::clamp(word.time.start, earliest, latest);
        word.move_to({start, std::clamp(word.time.end, start, latest)});
        earliest = word.time.end;
    }
    newest_ = std::move(job.words);
}

// The words share the speech that is left by their length, unless they are too few to fill it.
void Utterance::estimate_times(std::vector<Word>& words) const {
    const auto slowest = [](const Word& word) {
        return milliseconds(200 + 120 * static_cast<Samples>(columns_of(word.text)));
    };
    Samples total = 0;
    for (const Word& word : words) total += slowest(word);
    if (total == 0) return;
    const Samples span =
        std::clamp<Samples>(std::min(speech_.end, decoded_until_) - committed_until_, 0, total);
    for (Samples before = 0; Word & word : words) {
        word.time.start = committed_until_ + span * before / total;
        before += slowest(word);
        word.time.end = committed_until_ + span * before / total;
    }
}

std::optional<Utterance::Settled> Utterance::settle() {
    Settled settled;
    const bool is_whole = closed_ && undecoded().length() == 0;
    if (!newest_ && !is_whole) return std::nullopt;
    if (newest_) {
        const std::size_t count = count_settled(*newest_);
        draft_ = *std::exchange(newest_, std::nullopt);
        commit(count, settled);
        if (!is_whole && policy_->has_word_times) {
            recover_from_stall(settled);
            shorten_clip();
        }
    }
    if (is_whole && !finished_) conclude(settled);
    return settled;
}

bool Utterance::is_ended_by_pause(const std::vector<Word>& words) const {
    const Samples heard = decoded_until_ - speech_.end;
    if (!pace_->glance || heard < *pace_->glance || words.empty()) return false;
    return heard >= policy_->tail || routing::surely_end_sentence(words);
}

std::size_t Utterance::count_settled(const std::vector<Word>& words) const {
    if (is_ended_by_pause(words)) return words.size();
    const auto agrees = [&](std::size_t i) {
        return i < draft_.size() && i < words.size() && draft_[i].tokens == words[i].tokens;
    };
    if (pace_->wordless && !words.empty() && agrees(words.size() - 1) &&
        decoded_until_ - words.back().time.end >= *pace_->wordless)
        return words.size();
    std::size_t count = 0;
    if (!policy_->has_word_times) {
        while (agrees(count) && agrees(count + 1) && count + 2 < words.size()) ++count;
        return count;
    }
    for (; count < words.size(); ++count) {
        const Samples heard_after = decoded_until_ - words[count].time.end;
        // Until a word has a follower, its punctuation is a guess.
        const bool agreed =
            count + 1 < words.size() && agrees(count) && words[count].probability >= pace_->sure;
        if (heard_after < (agreed ? pace_->margin : policy_->overdue)) break;
    }
    return count;
}

void Utterance::commit(std::size_t count, Settled& settled) {
    if (count == 0) return;
    const auto last = draft_.begin() + static_cast<std::ptrdiff_t>(count);
    settled.words.insert(settled.words.end(), draft_.begin(), last);
    prefix_.insert(prefix_.end(), draft_.begin(), last);
    draft_.erase(draft_.begin(), last);
    committed_until_ = prefix_.back().time.end;
    has_committed_ = true;
}

// A prompt can make a model stop early, so what it left gets one more pass without.
void Utterance::conclude(Settled& settled) {
    commit(draft_.size(), settled);
    const bool left_speech = speech_.end - committed_until_ >= least_leftover;
    if (was_prompted_ && (left_speech || !has_committed_)) {
        return restart_at(has_committed_ ? committed_until_ : audio_start_);
    }
    if (left_speech) settled.unrecognised = {committed_until_, speech_.end};
    finished_ = true;
}

void Utterance::recover_from_stall(Settled& settled) {
    if (decoded_until_ - committed_until_ <=
        std::max(2 * policy_->overdue, policy_->careful.roomy_clip * 3 / 4))
        return;
    if (was_prompted_) return restart_at(committed_until_);
    // Any word before this point would have been overdue.
    settled.unrecognised = skip_to(decoded_until_ - policy_->overdue);
}

void Utterance::shorten_clip() {
    if (decoded_until_ - audio_start_ <= pace_->roomy_clip || prefix_.empty()) return;
    // Of the words that leave a clip of about half the size, the one after the longest silence.
    std::size_t best = prefix_.size();
    Samples best_silence = -1;
    for (std::size_t i = 1; i < prefix_.size(); ++i) {
        const Samples left = decoded_until_ - prefix_[i].time.start;
        if (left > pace_->roomy_clip * 3 / 4) continue;
        if (left < pace_->roomy_clip / 2 && best < prefix_.size()) break;
        const Samples silence = prefix_[i].time.start - prefix_[i - 1].time.end;
        if (silence >= best_silence) {
            best = i;
            best_silence = silence;
        }
    }
    cut_before(best);
}

void Utterance::cut_before(std::size_t word) {
    const Samples end = prefix_[word - 1].time.end;
    drop_audio_before(word < prefix_.size() ? (end + prefix_[word].time.start) / 2 : end);
    prefix_.erase(prefix_.begin(), prefix_.begin() + static_cast<std::ptrdiff_t>(word));
}

void Utterance::restart_at(Samples position) {
    drop_audio_before(position);
    prefix_.clear();
    draft_.clear();
    newest_.reset();
    wants_context_ = false;
    was_prompted_ = false;
    decoded_until_ = audio_start_;
    committed_until_ = std::max(committed_until_, audio_start_);
}

void Utterance::drop_audio_before(Samples position) {
    position = std::clamp(position, audio_start_, heard_until());
    lead_.clear();  // It no longer comes just before.
    audio_.erase(audio_.begin(), audio_.begin() + (position - audio_start_));
    audio_start_ = position;
    while (stretches_.size() > 1 && stretches_.front().end <= position)
        stretches_.erase(stretches_.begin());
    kept_ = std::make_shared<KeptClip>();
}

}  // namespace earful
