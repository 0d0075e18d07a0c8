#include "pipeline/files/window_review.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "pipeline/clips/noise.h"
#include "pipeline/routing/numbers.h"
#include "pipeline/transcript/repetition.h"
#include "pipeline/transcript/spread_words.h"
#include "support/text.h"

namespace earful {
namespace {

constexpr int last_round = 3;
constexpr Samples longest_retry = milliseconds(12'000);

// Speech without words. Less than the first is a breath, or the error in a word's times.
constexpr Samples least_thin = milliseconds(800);
constexpr Samples least_missing = milliseconds(1500);
constexpr Samples least_wordless_gap = milliseconds(1000);
/// A hole that reaches no further than this into a piece belongs to the next.
constexpr Samples sliver = milliseconds(120);
constexpr Samples least_gap = milliseconds(500);

constexpr float fair_confidence = 0.65F;
constexpr float least_confidence = 0.37F;  // As in openai-whisper.

/// Fast talkers reach about 20.
constexpr Samples most_letters_a_second = 32;
constexpr Samples spare_letters = 16;

std::vector<Word> words_of(const std::vector<Phrase>& phrases) {
    std::vector<Word> words;
    for (const Phrase& phrase : phrases)
        words.insert(words.end(), phrase.words.begin(), phrase.words.end());
    return words;
}

/// Gives every phrase words, and takes out cries and the loop that a cut-off text ends in.
void tidy(Recognition& recognition) {
    for (Phrase& phrase : recognition.phrases) {
        if (!phrase.words.empty()) continue;
        phrase.words = spread_words(phrase.text, phrase.time);
        for (Word& word : phrase.words) word.probability = recognition.confidence;
    }
    for (Phrase& phrase : recognition.phrases) std::erase_if(phrase.words, is_cry);
    std::erase_if(recognition.phrases,
                  [](const Phrase& phrase) { return spoken_form(text_of(phrase.words)).empty(); });
    if (!recognition.cut_off) return;
    auto words = words_of(recognition.phrases);
    drop_loop(words);
    for (std::size_t left = words.size(); Phrase & phrase : recognition.phrases) {
        phrase.words.resize(std::min(phrase.words.size(), left));
        left -= phrase.words.size();
    }
}

/// About how many of the words are right.
float credit(std::span<const Word> words) {
    return std::accumulate(words.begin(), words.end(), 0.0F,
                           [](float sum, const Word& word) { return sum + word.probability; });
}

float confidence(std::span<const Word> words) {
    return words.empty() ? 1 : confidence_of(words);
}

}  // namespace

WindowReview::WindowReview(Window window, std::string language, const DecodeSettings& settings,
                           std::string usual_language)
    : window_(std::move(window)),
      language_(std::move(language)),
      usual_language_(std::move(usual_language)),
      settings_(&settings),
      text_(window_, settings.time_words),
      pieces_(window_.pieces().size()),
      checks_coverage_(settings.checks_coverage) {}

Attempt WindowReview::attempt(PieceRun run, bool with_hints) const {
    DecodeRequest request;
    request.language = language_;
    request.task = settings_->task;
    request.beams = settings_->beams;
    settings_->hints.give_to(request, with_hints);
    request.most_tokens = most_tokens_in(window_.time_of(run).length());
    // A model that writes no times makes fewer errors, and timed words do their job.
    request.detail = round_ > 0 ? Detail::text : Detail::phrases;
    if (settings_->time_words) request.detail = Detail::words;
    if (pieces_[run.first].was_alone) {
        request.beams = 1;
        request.variation = {round_ - 1, static_cast<std::uint64_t>(
                                             window_.pieces()[run.first].source.start + round_)};
    }
    request.circumstances = circumstances(run);
    return {run, round_ > 0, std::move(request)};
}

Circumstances WindowReview::circumstances(PieceRun run) const {
    Circumstances known{{}, usual_language_, {}, false};
    const Samples origin = window_.time_of(run).start;
    for (std::size_t piece = run.first; piece < run.last; ++piece) {
        const Interval speech = window_.speech_of(piece);
        known.speech.push_back({speech.start - origin, speech.end - origin});
    }
    std::vector<Word> near = text_.words_in({0, run.last});
    if (near.empty()) near = text_.words_in(window_.all());
    if (!near.empty() && near.back().author) known.usual_language = near.back().author->language;
    return known;
}

void WindowReview::note_omissions(const Attempt& attempt) {
    const Samples origin = window_.time_of(attempt.run).start;
    for (const auto& [time, reason] : attempt.recognition.omissions) {
        for (std::size_t piece = attempt.run.first; piece < attempt.run.last; ++piece) {
            if (overlap_of({origin + time.start, origin + time.end}, window_.speech_of(piece))
                    .length() > 0)
                pieces_[piece].omitted_for = reason;
        }
    }
}

std::vector<Attempt> WindowReview::plan() {
    if (round_ == 0) return {attempt(window_.all(), true)};
    std::vector<Attempt> attempts;
    if (round_ > last_round) return attempts;
    const Doubt least = std::array{Doubt::thin, Doubt::unsure, Doubt::missing}.at(
        static_cast<std::size_t>(round_ - 1));
    for (std::size_t first = 0; first < pieces_.size(); ++first) {
        if (pieces_[first].doubt < least || (pieces_[first].was_alone && !settings_->resamples))
            continue;
        // Neighbours give each other context, but repeats must be heard apart.
        PieceRun run{first, first + 1};
        while (round_ == 1 && run.last < pieces_.size() && pieces_[run.last].doubt >= least &&
               gravest({first, run.last + 1}) < Doubt::unproven &&
               window_.time_of({first, run.last + 1}).length() <= longest_retry) {
            ++run.last;
        }
        run = text_.widened(run);
        attempts.push_back(attempt(run, round_ == 1 && gravest(run) != Doubt::echo));
        first = run.last - 1;
    }
    return attempts;
}

void WindowReview::apply(std::vector<Attempt> attempts) {
    for (Attempt& one : attempts) {
        prepare(one);
        round_ == 0 ? take_first_text(std::move(one)) : take_retry(std::move(one));
    }
    ++round_;
    find_doubts();
    if (round_ == 1 && !settings_->has_clock && pieces_.size() > 1 &&
        gravest(window_.all()) >= Doubt::unsure)
        start_again_in_parts();
}

void WindowReview::start_again_in_parts() {
    const Doubt doubt = std::max(gravest(window_.all()), Doubt::missing);
    text_.replace(window_.all(), {}, language_);
    raise(window_.all(), doubt);
}

void WindowReview::prepare(Attempt& attempt) {
    checks_coverage_ =
        checks_coverage_ || attempt.recognition.cut_off || attempt.recognition.stopped_at;
    const PieceRun run = attempt.run;
    if (!settings_->has_clock) {  // Only the gate knows where the phrase starts and ends.
        const Samples origin = window_.time_of(run).start;
        for (Phrase& phrase : attempt.recognition.phrases)
            phrase.time = {window_.speech_of(run.first).start - origin,
                           window_.speech_of(run.last - 1).end - origin};
    }
    tidy(attempt.recognition);
    note_omissions(attempt);
    for (Phrase& phrase : attempt.recognition.phrases)
        write_in(settings_->script, phrase.words, attempt.request.language);
}

void WindowReview::take_first_text(Attempt attempt) {
    const bool is_silent = is_noise(attempt.recognition, attempt.silence);
    if (!is_silent) text_.replace(attempt.run, std::move(attempt.recognition.phrases), language_);
    if (pieces_.size() == 1 && !settings_->resamples) {
        pieces_.front().is_silent = is_silent;
        pieces_.front().was_alone = true;
    }
}

void WindowReview::take_retry(Attempt attempt) {
    const PieceRun run = attempt.run;
    const auto fresh = words_of(attempt.recognition.phrases);
    const Verdict verdict = verdict_on(attempt, fresh);
    const bool was_unproven = gravest(run) >= Doubt::unproven;
    const bool is_sound = !attempt.recognition.cut_off && !is_crowded(run, fresh);
    const bool is_echo = !attempt.request.hints.empty() && settings_->hints.may_be_echoed_in(fresh);
    for (Piece& piece : pieces_of(run)) {
        piece.is_silent = is_noise(attempt.recognition, attempt.silence);
        piece.was_rewritten = piece.was_rewritten || verdict == Verdict::take_fresh;
        piece.is_proven = !is_echo && (was_unproven ? is_sound : piece.is_proven);
        piece.was_alone = run.size() == 1 || !settings_->time_words;
    }
    if (verdict == Verdict::take_fresh)
        text_.replace(run, std::move(attempt.recognition.phrases), attempt.request.language);
    if (verdict == Verdict::drop_both) text_.replace(run, {}, language_);
}

WindowReview::Verdict WindowReview::verdict_on(const Attempt& attempt,
                                               std::span<const Word> fresh) const {
    const auto old = text_.words_in(attempt.run);
    const bool is_unproven = gravest(attempt.run) >= Doubt::unproven;
    if (is_noise(attempt.recognition, attempt.silence))
        return is_unproven || confidence(old) < least_confidence ? Verdict::drop_both
                                                                 : Verdict::keep_old;
    // Heard again without hints, they sound the same: so the hints were really said.
    if (gravest(attempt.run) == Doubt::echo && sound_alike(old, fresh)) return Verdict::keep_old;
    if (!is_crowded(attempt.run, fresh) && (is_unproven || is_better(attempt, fresh)))
        return Verdict::take_fresh;
    return is_unproven && round_ == last_round ? Verdict::drop_both : Verdict::keep_old;
}

bool WindowReview::is_better(const Attempt& attempt, std::span<const Word> fresh) const {
    const auto old = text_.words_in(attempt.run);
    // Asked what a cough says, a model says something. So new words must be likely ones.
    const bool is_likely =
        attempt.recognition.confidence >= std::min(least_confidence, confidence(old)) &&
        (!old.empty() || attempt.silence < attempt.recognition.confidence);
    return is_likely && credit(fresh) > credit(old) + (old.empty() ? 0 : 0.5F);
}

bool WindowReview::is_crowded(PieceRun run, std::span<const Word> words) const {
    const auto letters = static_cast<Samples>(columns_of(spoken_form(text_of(words))));
    Samples speech = window_.speech_within(window_.time_of(run));
    for (std::size_t i = run.first; i < run.last; ++i) speech += window_.pieces()[i].masked;
    return letters > spare_letters + most_letters_a_second * speech / sample_rate;
}

void WindowReview::find_doubts() {
    for (Piece& piece : pieces_) piece.doubt = Doubt::none;
    doubt_words();
    if (!checks_coverage_) return;
    const auto holes = text_.holes();
    for (std::size_t i = 0; i < pieces_.size(); ++i) {
        if (pieces_[i].is_silent || !pieces_[i].omitted_for.empty()) continue;
        const Interval speech = window_.speech_of(i);
        if (!text_.has_words(i))
            raise({i, i + 1}, speech.length() >= least_wordless_gap ? Doubt::missing : Doubt::thin);
        for (const auto& hole : holes) {
            if (hole.speech < least_thin || overlap_of(hole.time, speech).length() <= sliver)
                continue;
            raise({i, i + 1}, hole.speech >= least_missing ? Doubt::missing : Doubt::thin);
        }
    }
}

void WindowReview::doubt_words() {
    const auto all = text_.words_in(window_.all());
    auto repeats = find_repetition(all);
    for (std::size_t i = 0; i < all.size(); ++i) {
        if (routing::is_counted_digit(all[i])) repeats[i] = false;
    }
    std::size_t seen = 0;
    for (std::size_t first = 0; first < pieces_.size();) {
        const PieceRun run = text_.widened({first, first + 1});
        first = run.last;
        const auto words = text_.words_in(run);
        const auto own =
            repeats.begin() + static_cast<std::ptrdiff_t>(std::exchange(seen, seen + words.size()));
        if (confidence(words) < least_confidence &&
            (words.size() > 2 || confidence(all) < least_confidence)) {
            raise(run, Doubt::unsure);
        }
        if (pieces_[run.first].is_proven) continue;
        if (std::count(own, own + std::ssize(words), true) > 0 || is_crowded(run, words) ||
            is_doubled(run, words))
            raise(run, Doubt::unproven);
        if (settings_->hints.may_be_echoed_in(words)) raise(run, Doubt::echo);
    }
}

bool WindowReview::is_doubled(PieceRun run, std::span<const Word> words) const {
    if (words.empty() || words.size() > WindowText::most_strays) return false;
    const auto later = text_.words_in({run.last, pieces_.size()});
    const auto earlier = text_.words_in({0, run.first});
    const std::span pieces(pieces_);
    return (later.size() > words.size() &&
            std::ranges::any_of(pieces.subspan(run.last), &Piece::was_rewritten) &&
            sound_alike(words, std::span(later).first(words.size()))) ||
           (earlier.size() > words.size() &&
            std::ranges::any_of(pieces.first(run.first), &Piece::was_rewritten) &&
            sound_alike(words, std::span(earlier).last(words.size())));
}

std::vector<PieceRun> WindowReview::weak_runs() const {
    std::vector<PieceRun> runs;
    for (std::size_t i = 0; i < pieces_.size(); ++i) {
        if (pieces_[i].doubt == Doubt::none &&
            confidence(text_.words_in({i, i + 1})) >= fair_confidence)
            continue;
        if (runs.empty() || runs.back().last != i) runs.push_back({i, i});
        ++runs.back().last;
    }
    return runs;
}

void WindowReview::raise(PieceRun run, Doubt doubt) {
    for (Piece& piece : pieces_of(run)) piece.doubt = std::max(piece.doubt, doubt);
}

WindowReview::Doubt WindowReview::gravest(PieceRun run) const {
    Doubt found = Doubt::none;
    for (std::size_t i = run.first; i < run.last; ++i) found = std::max(found, pieces_[i].doubt);
    return found;
}

std::vector<Transcript::Gap> WindowReview::gaps() const {
    std::vector<Transcript::Gap> found;
    const auto holes = text_.holes();
    for (std::size_t i = 0; i < pieces_.size(); ++i) {
        const Interval speech = window_.speech_of(i);
        if (!pieces_[i].omitted_for.empty() && !text_.has_words(i)) {
            found.push_back({window_.to_source(speech), pieces_[i].omitted_for});
            continue;
        }
        if (pieces_[i].is_silent && !text_.has_words(i) && speech.length() >= least_wordless_gap &&
            checks_coverage_) {
            found.push_back({window_.to_source(speech), gap_reason::noise});
        }
        if (pieces_[i].doubt < Doubt::missing) continue;
        if (!text_.has_words(i)) {
            found.push_back({window_.to_source(speech), gap_reason::unrecognised});
            continue;
        }
        for (const auto& hole : holes) {
            const Interval own = overlap_of(hole.time, speech);
            if (checks_coverage_ && hole.speech >= least_missing && own.length() >= least_gap) {
                found.push_back({window_.to_source(own), gap_reason::unrecognised});
            }
        }
    }
    return found;
}

}  // namespace earful
