#include "pipeline/align/alignment.h"

#include <algorithm>

#include "pipeline/align/performance.h"
#include "pipeline/transcript/spread_words.h"
#include "pipeline/transcript/wording.h"
#include "support/error.h"
#include "support/text.h"

namespace earful {
namespace {

/// Of a word that was heard as another, or not at all.
constexpr float unconfirmed = 0.5F;
/// A recogniser misses, and an editor drops, up to this many little words in a row.
constexpr std::size_t most_slight = 2;
constexpr Samples time_a_slight_word = milliseconds(80);
constexpr Samples least_time_a_letter = milliseconds(30);

struct HeardWord {
    Word word;
    const Transcript::Segment* segment = nullptr;
};

bool is_slight(std::span<const Spelling> words) {
    std::size_t little = 0;
    for (const Spelling& word : words) {
        if (is_filler(word.form)) continue;
        // Contractions lose their apostrophes here.
        const bool is_little =
            is_common_word(word.form) || word.form.size() <= 2 || word.form == "its";
        if (!is_little || ++little > most_slight) return false;
    }
    return true;
}

class Aligning {
public:
    Aligning(std::span<const ScriptWord> script, const Transcript& heard) : result_(heard) {
        std::vector<ScriptWord> texts;
        for (const Transcript::Segment& segment : heard.segments) {
            for (Word& word : spread_words(segment.text, segment.time, segment.words)) {
                texts.push_back({word.text, ""});
                heard_.push_back({std::move(word), &segment});
            }
        }
        performance_ = as_performed(script, texts);
        script_ = performance_.words;
        script_forms_ = spellings_of(script_);
        heard_forms_ = spellings_of(texts);
        pairings_ = pair_words(script_forms_, heard_forms_);
    }

    std::size_t moves() const { return performance_.moves; }

    /// Either side may be only a part of the other.
    bool fits() const {
        const auto same =
            std::ranges::count_if(pairings_, [&](const Pairing& one) { return is_confirmed(one); });
        return same > 0 && 4 * same >= std::min(std::ssize(script_), std::ssize(heard_));
    }

    Transcript take() {
        result_.segments.clear();
        result_.unspoken.emplace();
        Match done;
        for (const Pairing& pairing : pairings_) {
            settle_unpaired(std::exchange(done, pairing.to), pairing.from);
            const HeardWord& first = heard_[pairing.from.after];
            add(pairing.from.before, pairing.to.before,
                {first.word.time.start, heard_[pairing.to.after - 1].word.time.end},
                is_confirmed(pairing) && pairing.to.after == pairing.from.after + 1
                    ? first.word.probability
                    : std::min(first.word.probability, unconfirmed),
                *first.segment);
        }
        settle_unpaired(done, {script_.size(), heard_.size()});
        for (const auto& [before, text] : performance_.directions)
            result_.unspoken->push_back({before > 0 ? heard_[before - 1].word.time.end : 0, text});
        std::ranges::stable_sort(*result_.unspoken, {}, &Transcript::Unspoken::place);
        result_.credit_models();
        result_.put_in_order();
        return std::move(result_);
    }

private:
    bool is_confirmed(const Pairing& pairing) const {
        return script_forms_[pairing.from.before].form == heard_forms_[pairing.from.after].form;
    }

    std::string text_between(std::size_t first, std::size_t end) const {
        std::string text;
        for (const ScriptWord& word : script_.first(end).subspan(first)) text += word.text;
        return text;
    }

    void add(std::size_t first, std::size_t end, Interval time, float probability,
             const Transcript::Segment& origin) {
        const auto letters = [&](std::size_t word) {
            return 1 + std::ssize(script_forms_[word].form);
        };
        Samples total = 0;
        for (std::size_t word = first; word < end; ++word) total += letters(word);
        if (std::exchange(is_next_in_doubt_, false))
            probability = std::min(probability, unconfirmed);
        auto& segments = result_.segments;
        for (Samples done = 0; first < end; ++first) {
            const Samples start = time.start + time.length() * done / std::max<Samples>(1, total);
            done += letters(first);
            const Interval own{start,
                               time.start + time.length() * done / std::max<Samples>(1, total)};
            const ScriptWord& word = script_[first];
            const std::string& speaker = word.speaker.empty() ? origin.speaker : word.speaker;
            if (std::exchange(follows_gap_, false) || word.starts_paragraph ||
                segments.back().speaker != speaker || segments.back().language != origin.language ||
                segments.back().ends_at_pause(start - segments.back().time.end))
                segments.push_back({own,
                                    "",
                                    origin.language,
                                    {},
                                    speaker,
                                    origin.model,
                                    word.starts_paragraph && !segments.empty()});
            segments.back().time.end = own.end;
            segments.back().text += word.text;
            segments.back().words.push_back({word.text, own, probability, {}});
        }
    }

    void settle_unpaired(Match from, Match to) {
        const Interval pause{
            from.after > 0 ? heard_[from.after - 1].word.time.end : 0,
            to.after < heard_.size() ? heard_[to.after].word.time.start : result_.duration};
        const auto extra = std::span(heard_forms_).first(to.after).subspan(from.after);
        if (from.before < to.before && !place_missed(from, to, pause))
            result_.unspoken->push_back(
                {pause.start, std::string(trim(text_between(from.before, to.before)))});
        // A few words that are a sentence of their own were said to someone, and are no slip.
        const bool is_remark =
            !extra.empty() && extra.front().starts_sentence &&
            (to.after == heard_.size() || heard_forms_[to.after].starts_sentence) &&
            !std::ranges::all_of(extra, is_filler, &Spelling::form);
        if (is_slight(extra) && !is_remark) {
            if (!std::ranges::all_of(extra, is_filler, &Spelling::form)) doubt_neighbours();
            return;
        }
        result_.gaps.push_back(
            {{heard_[from.after].word.time.start, heard_[to.after - 1].word.time.end},
             gap_reason::unscripted,
             heard_[from.after].segment->speaker});
        follows_gap_ = true;
    }

    /// Marks the words on both sides of speech that the text passes over.
    void doubt_neighbours() {
        is_next_in_doubt_ = true;
        if (result_.segments.empty()) return;
        float& probability = result_.segments.back().words.back().probability;
        probability = std::min(probability, unconfirmed);
    }

    /// Places words that the recogniser may have missed: in one of its gaps, or if they are slight,
    /// at the end of the word before.
    bool place_missed(Match from, Match to, Interval pause) {
        const Transcript::Segment& origin = *heard_[from.after - (from.after > 0 ? 1 : 0)].segment;
        const auto letters = static_cast<Samples>(columns_of(text_between(from.before, to.before)));
        const auto gap = std::ranges::find_if(result_.gaps, [&](const Transcript::Gap& one) {
            return one.reason != gap_reason::unscripted && one.reason != gap_reason::noise &&
                   overlap_of(one.time, {pause.start, std::max(pause.start, pause.end)}).length() >=
                       letters * least_time_a_letter;
        });
        if (gap != result_.gaps.end()) {
            add(from.before, to.before, overlap_of(gap->time, pause), unconfirmed, origin);
            result_.gaps.erase(gap);
            return true;
        }
        const auto words = std::span(script_forms_).first(to.before).subspan(from.before);
        if (!is_slight(words) || words.size() > 2 * most_slight) return false;
        const Samples wanted = time_a_slight_word * std::ssize(words);
        const bool leads_in =
            result_.segments.empty() || (words.front().starts_sentence && to.after < heard_.size());
        Interval time =
            leads_in
                ? Interval{std::max(pause.start, pause.end - wanted),
                           std::max(pause.start, pause.end)}
                : Interval{pause.start, std::clamp(pause.end, pause.start, pause.start + wanted)};
        if (time.length() < wanted / 2 && !follows_gap_) {
            Transcript::Segment& last = result_.segments.back();
            Interval& before = last.words.back().time;
            time.start = last.time.end = before.end -= std::min(wanted / 2, before.length() / 2);
        }
        add(from.before, to.before, time, unconfirmed,
            leads_in && to.after < heard_.size() ? *heard_[to.after].segment : origin);
        return true;
    }

    Performance performance_;
    std::span<const ScriptWord> script_;  ///< Its words.
    std::vector<HeardWord> heard_;
    std::vector<Spelling> script_forms_;
    std::vector<Spelling> heard_forms_;
    std::vector<Pairing> pairings_;
    Transcript result_;
    bool is_next_in_doubt_ = false;
    bool follows_gap_ = true;  ///< Or nothing at all.
};

}  // namespace

Transcript aligned(std::span<const ScriptWord> script, const std::string& file,
                   const Transcript& heard, Observer& observer) {
    Aligning aligning(script, heard);
    if (!aligning.fits())
        fail(
            "{} does not fit {}: its words are not spoken there; give the text of this recording, "
            "in its language",
            file, heard.source);
    if (aligning.moves() > 0)
        observer.warning(fmt::format(
            "{} has sentences in another order than {}; they are put where they are spoken", file,
            heard.source));
    return aligning.take();
}

}  // namespace earful
