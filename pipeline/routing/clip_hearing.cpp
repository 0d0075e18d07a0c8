#include "pipeline/routing/clip_hearing.h"

#include <algorithm>

#include "pipeline/routing/abrupt_end.h"
#include "pipeline/routing/first_model.h"
#include "pipeline/routing/numbers.h"
#include "pipeline/routing/spoken_language.h"
#include "pipeline/transcript/written_language.h"
#include "support/alphabet.h"
#include "support/text.h"

namespace earful::routing {
namespace {

using Fetching = Team::Fetching;

// The listener's probabilities.
constexpr float certain = 0.9F;
constexpr float probable = 0.7F;
constexpr float possible = 0.1F;
constexpr float most_silence = 0.6F;

// The first model's confidence.
constexpr float beyond_doubt = 0.92F;
constexpr float fair = 0.8F;
constexpr float poor = 0.65F;

/// Half of the long clips in it drift, so it is heard in parts from the start.
bool drifts_often(const std::string& language) {
    return language == "fr";
}

/// Its confidence, less for speech that it left without words.
float whole_confidence(const Opinion& opinion, const Passage& passage) {
    constexpr Samples breath = milliseconds(800);
    const Samples missed = std::max<Samples>(0, opinion.longest_hole(passage) - breath);
    return opinion.confidence() *
           (1 - static_cast<float>(missed) / static_cast<float>(passage.speech_length() + 1));
}

Heard hear_each(std::span<const LanguageRun> runs,
                const std::function<Heard(const LanguageRun&)>& hear) {
    Heard all{{}, {}, true};
    for (const LanguageRun& run : runs) {
        Heard own = hear(run);
        all.opinion.append(std::move(own.opinion));
        std::ranges::move(own.omissions, std::back_inserter(all.omissions));
        all.is_noise = all.is_noise && own.is_noise;
    }
    return all;
}

class ClipHearing {
public:
    ClipHearing(const Inquiry& inquiry, std::span<const std::string> allowed)
        : inquiry_(inquiry),
          team_(inquiry.team),
          allowed_(allowed),
          judge_(inquiry, allowed),
          is_told_(allowed.size() == 1),
          expected_(is_told_ ? allowed.front() : inquiry.known().usual_language) {}

    /// The quick way for a live clip. It serves while the speaker plainly keeps to one language,
    /// because the lead would draw the first model towards that.
    std::optional<Heard> follow(const Passage& clip, RunningClip& running) const {
        if (is_foreign(expected_) || drifts_often(expected_)) return std::nullopt;
        std::optional<Opinion> first =
            follow_first(inquiry_, clip, is_told_ ? expected_ : "", running);
        if (!first) return std::nullopt;
        if (team_.listener() == nullptr) return hear_as_allowed(clip, std::move(first));
        const auto run = LanguageJudge(inquiry_, {}).as_plain(clip, *first);
        if (!run || (run->language != expected_ && !expected_.empty())) return std::nullopt;
        if (is_told_) return hear_as_allowed(clip, std::move(first));
        if (!allowed_.empty() && std::ranges::count(allowed_, run->language) == 0)
            return std::nullopt;
        return routinely(hear_run(*run, std::move(first)));
    }

    Heard hear(const Passage& clip) const {
        const std::vector<Word>& committed = inquiry_.known().committed;
        if (!is_told_ && inquiry_.known().goes_on && !committed.empty() && is_foreign(expected_) &&
            committed.back().author->language == expected_)
            return by_second({clip, expected_, {}}, expected_);

        std::optional<Opinion> first;
        if (team_.listener() == nullptr || !(is_foreign(expected_) || drifts_often(expected_)))
            first = ask_first(inquiry_, clip, is_told_ ? expected_ : "");
        if (allowed_.empty() || team_.listener() == nullptr || clip.speech_length() < short_speech)
            return hear_as_allowed(clip, std::move(first));

        // A model that is held to the wrong language invents, so the user's choice is checked.
        const std::vector<LanguageRun> runs = LanguageJudge(inquiry_, {}).runs_in(clip, first);
        const auto is_unnamed = [&](const LanguageRun& run) {
            return std::ranges::count(allowed_, run.language) == 0 &&
                   run.passage.speech_length() >= short_speech &&
                   run.sounding.probability_of(run.language) >= probable;
        };
        if (std::ranges::none_of(runs, is_unnamed)) return hear_as_allowed(clip, std::move(first));
        return hear_each(runs, [&](const LanguageRun& run) {
            return is_unnamed(run) ? ClipHearing(inquiry_, {}).hear_run(run, std::nullopt)
                                   : hear_as_allowed(run.passage, std::nullopt);
        });
    }

private:
    Heard hear_as_allowed(const Passage& clip, std::optional<Opinion> first) const {
        if (is_told_ && !first) return hear_run({clip, expected_, {}}, first);
        if (is_told_) return routinely(hear_run({clip, expected_, {}}, std::move(first)));
        if (team_.listener() == nullptr && first)
            return routinely(hear_run({clip, judge_.written_in(*first, {}), {}}, first));
        const std::vector<LanguageRun> runs = judge_.runs_in(clip, first);
        if (runs.size() == 1 && runs.front().is_plain)
            return routinely(hear_run(runs.front(), first));
        if (runs.size() > 1) first.reset();
        return hear_each(runs, [&](const LanguageRun& run) { return hear_run(run, first); });
    }

    Heard routinely(Heard heard) const {
        heard.is_routine = std::ranges::all_of(heard.opinion.words, [&](const Word& word) {
            return word.author->model == team_.first().name();
        });
        return heard;
    }

    bool is_foreign(const std::string& language) const {
        return !language.empty() && !team_.first().knows(language);
    }

    /// `first` is the first model's opinion on the run, if it has been asked.
    Heard hear_run(const LanguageRun& run, std::optional<Opinion> first) const {
        const Passage& passage = run.passage;
        if (passage.speech_length() < short_speech) return hear_short(run, std::move(first));
        const float probability = run.sounding.probability_of(run.language);
        const bool is_speech = run.sounding.silence < most_silence;
        if (is_foreign(run.language) && run.language == expected_ &&
            (is_told_ || (probability >= probable && is_speech)))
            return by_second(run, run.language);

        const bool is_in_parts = !first && drifts_often(run.language);
        const std::string told = is_told_ ? run.language : "";
        if (is_in_parts) first = ask_first_in_parts(inquiry_, passage, told);
        Opinion opinion = first ? *std::move(first) : ask_first(inquiry_, passage, told);
        if (run.is_plain) return finished(passage, std::move(opinion), run.language);

        const float confidence = whole_confidence(opinion, passage);
        if (is_foreign(run.language) && is_speech &&
            confidence < (probability >= certain ? beyond_doubt : fair) &&
            (probability >= probable || run.language == expected_ ||
             (confidence < poor && run.sounding.probability_of("en") < possible))) {
            Heard heard = by_second(run, "");
            const std::vector<Word>& words = heard.opinion.words;
            // The second model knows better than the listener that it is only an accent.
            if (words.empty() || is_foreign(words.front().author->language) || confidence < poor)
                return heard;
            return finished(passage, std::move(opinion), words.front().author->language);
        }
        return in_known_language(run, std::move(opinion), is_in_parts);
    }

    static bool has_drifted(const Opinion& opinion, const Passage& passage,
                            const std::string& language) {
        return language != "en" &&
               (count_english(opinion) > 0 || whole_confidence(opinion, passage) < fair);
    }

    Heard in_known_language(const LanguageRun& run, Opinion opinion, bool is_in_parts) const {
        const Passage& passage = run.passage;
        const std::string written = judge_.written_in(opinion, run.sounding);
        const bool is_credible = is_told_ || run.sounding.languages.empty() ||
                                 run.sounding.probability_of(run.language) >=
                                     (run.language == expected_ ? possible : probable);
        const bool is_overruled =
            written != run.language && whole_confidence(opinion, passage) >= beyond_doubt;
        const std::string language =
            is_credible && !is_overruled && !is_foreign(run.language) ? run.language : written;
        if (!has_drifted(opinion, passage, language)) return finished(passage, opinion, language);

        if (!is_in_parts && passage.stretches().size() > 1)
            opinion = ask_first_in_parts(inquiry_, passage, language);
        const bool is_english = written_language(valid_utf8(opinion.text()), 2) == "en";
        const bool is_lost = is_english || whole_confidence(opinion, passage) < poor ||
                             8 * count_english(opinion) > opinion.words.size();
        if (!is_lost) return finished(passage, std::move(opinion), language);

        // A user's language may be wrong for this passage, so the listener has its say.
        const Sounding sounding =
            is_told_ ? LanguageJudge(inquiry_, {}).listen_to(passage) : run.sounding;
        const bool is_due =
            sounding.probability_of(language) >= probable && sounding.silence < most_silence;
        if (Member* second = team_.second(
                language, is_due ? Fetching::allowed : Fetching::forbidden, inquiry_.context);
            second != nullptr && sounding.likeliest() != "en" && sounding.silence < most_silence) {
            Opinion other = inquiry_.ask(*second, passage, is_told_ ? language : "", allowed_);
            if (!other.words.empty() && other.words.front().author->language != "en")
                return {std::move(other)};
        }
        return finished(passage, std::move(opinion), is_english ? "en" : language);
    }

    /// `language` is empty if the second model is to judge it.
    Heard by_second(const LanguageRun& run, const std::string& language) const {
        Member* second = team_.second(run.language, Fetching::allowed, inquiry_.context);
        if (second == nullptr)
            return {{}, {{run.passage.spoken(), team_.reason_for_omitting(run.language)}}};
        return {inquiry_.ask(*second, run.passage, language, allowed_)};
    }

    std::string language_of_short(const LanguageRun& run, const Opinion& opinion) const {
        if (is_told_ || run.is_plain) return run.language;
        const bool is_kept =
            run.language == expected_ || run.sounding.probability_of(run.language) >= certain;
        const std::string written = judge_.written_in(opinion, run.sounding);
        const bool is_clear = opinion.confidence() >= beyond_doubt && !is_thin(opinion);
        return is_foreign(run.language) && is_kept && (!is_clear || written.empty()) ? run.language
                                                                                     : written;
    }

    Heard hear_short(const LanguageRun& run, std::optional<Opinion> first) const {
        if (!first && !(is_told_ && is_foreign(run.language)))
            first = ask_first(inquiry_, run.passage, is_told_ ? run.language : "");
        Opinion opinion = first.value_or(Opinion());
        const std::string language = language_of_short(run, opinion);
        // A draft that may be in a language which the first model lacks waits for more speech.
        if (inquiry_.known().goes_on && is_thin(opinion) && is_foreign(run.language) &&
            run.language != expected_)
            return {};
        if (!is_foreign(language)) return finished(run.passage, std::move(opinion), language);

        Member* listener = team_.listener();
        const Passage passage = run.passage.trimmed();
        Opinion other;
        if (listener != nullptr && listener->knows(language)) {
            other = inquiry_.ask(*listener, passage, language);
            if (hears_noise(other, {})) return {{}, {}, true};
        }
        Member* second = team_.second(language, is_told_ ? Fetching::allowed : Fetching::forbidden,
                                      inquiry_.context);
        return {second != nullptr ? inquiry_.ask(*second, passage, language) : std::move(other)};
    }

    /// The first model is the better one, unless it found no word or is the less sure.
    Heard chosen(const Passage& passage, Opinion first, Opinion other,
                 const std::string& language) const {
        constexpr float least_confidence = 0.15F;
        constexpr float least_to_overrule = 0.4F;
        const bool has_no_word =
            first.words.empty() ||
            (first.has_only_fillers() && first.confidence() < 0.7F && !other.has_only_fillers());
        const bool is_beaten = first.confidence() < other.confidence() ||
                               !is_written_as(valid_utf8(first.text()), language);
        if (!other.has_looped &&
            (has_no_word ? other.confidence() >= least_confidence
                         : is_beaten && other.confidence() >= least_to_overrule))
            return {std::move(other)};
        if (passage.stretches().size() == 1)
            drop_unconfirmed_end(first, other, passage.spoken().end);
        return checked(passage, std::move(first), language);
    }

    /// Few or unsure words get the listener's opinion too.
    Heard finished(const Passage& passage, Opinion opinion, const std::string& language) const {
        Member* listener = team_.listener();
        const bool is_misspelt = passage.speech_length() < short_speech &&
                                 !is_written_as(valid_utf8(opinion.text()), language);
        if (!(is_thin(opinion) || is_misspelt) || inquiry_.known().goes_on || listener == nullptr ||
            !listener->knows(language))
            return checked(passage, std::move(opinion), language);
        Opinion other = inquiry_.ask(*listener, passage.trimmed(), language);
        if (hears_noise(other, opinion)) return {{}, {}, true};
        return chosen(passage, std::move(opinion), std::move(other), language);
    }

    Heard checked(const Passage& passage, Opinion opinion, const std::string& language) const {
        if (!is_written_as(valid_utf8(opinion.text()), language))
            opinion = ask_first(inquiry_, passage, language);
        opinion.label(language);
        if (!inquiry_.known().goes_on) {
            fill_hole(inquiry_, passage, language, opinion);
            drop_noises(inquiry_, passage, opinion);
            drop_words_past_the_end(inquiry_, passage, opinion);
        }
        check_numbers(inquiry_, passage, opinion);
        return {std::move(opinion)};
    }

    const Inquiry& inquiry_;
    Team& team_;
    std::span<const std::string> allowed_;
    LanguageJudge judge_;
    bool is_told_;
    std::string expected_;  ///< The language that was asked for, or else the speaker's usual one.
};

}  // namespace

Heard hear_clip(const Inquiry& inquiry, const Passage& clip, std::span<const std::string> allowed,
                RunningClip& running) {
    if (clip.time().length() == 0) return {};
    if (inquiry.known().is_tentative) {
        // The checks of a last pass would hold up the one that follows, so a draft comes first.
        DecodeRequest request = inquiry.request;
        request.circumstances.goes_on = true;
        const Inquiry drafting{inquiry.team, request, inquiry.context, inquiry.soundings};
        auto draft = ClipHearing(drafting, allowed).follow(clip, running);
        if (draft && !surely_end_sentence(draft->opinion.words)) return *std::move(draft);
    }
    const ClipHearing hearing(inquiry, allowed);
    if (auto heard = hearing.follow(clip, running)) return *std::move(heard);
    return hearing.hear(clip);
}

}  // namespace earful::routing
