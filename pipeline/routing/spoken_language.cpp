#include "pipeline/routing/spoken_language.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "pipeline/transcript/written_language.h"
#include "support/alphabet.h"
#include "support/text.h"

namespace earful::routing {
namespace {

/// The listener costs a fifth of what the first model does, so sound text gets only a sample.
constexpr Samples sample_length = milliseconds(2000);
constexpr Samples full_length = milliseconds(8000);
/// Less speech than this says too little of its language to be worth a check.
constexpr Samples least_checked = milliseconds(1200);

/// The first model writes a language that it lacks, or drifts, with less confidence than this.
constexpr float sound_confidence = 0.85F;
/// Drift into English is less sure than English, but not by much.
constexpr float sure_english = 0.95F;
/// The listener is never surer than this that a language is not spoken.
constexpr float least_probability = 0.002F;

// In nats.
constexpr float word_weight = 2;
constexpr float habit_weight = 3;
constexpr float english_weight = 1;

/// The stretches that are long enough to check, each with the confidence of its words.
std::vector<std::pair<float, Passage>> least_sure_first(const Passage& passage,
                                                        const Opinion& first,
                                                        const std::string& language,
                                                        const Circumstances& known) {
    std::vector<std::pair<float, Passage>> ranked;
    for (std::size_t i = 0; i < passage.stretches().size(); ++i) {
        const Passage part = passage.part(i);
        const Opinion own = first.within(part.time());
        const std::string written = written_language(valid_utf8(own.text()), 2);
        const bool is_odd =
            (!written.empty() && written != language) || own.longest_hole(part) >= least_checked;
        const bool is_settled =
            !known.committed.empty() && part.spoken().end <= known.committed.back().time.end;
        if (part.speech_length() >= least_checked && !is_settled)
            ranked.emplace_back(is_odd ? 0 : own.confidence(), part);
    }
    std::ranges::stable_sort(ranked, {}, [](const auto& entry) { return entry.first; });
    return ranked;
}

Passage sample_of(const Passage& passage, Samples longest) {
    const Passage spoken = passage.trimmed();
    const Samples start = std::max(spoken.time().start, passage.spoken().start - milliseconds(100));
    return spoken.within({start, start + longest});
}

}  // namespace

Sounding sound_out(const SpeechModel& listener, const Passage& passage, Samples longest,
                   std::span<const std::string> allowed, Context& context) {
    const auto clip = listener.open_quick_clip();
    clip->append(sample_of(passage, longest).audio());
    Sounding sounding{clip->detect_language(context),
                      clip->silence_probability(context).value_or(0)};
    if (allowed.empty()) return sounding;
    std::erase_if(sounding.languages, [&](const LanguageScore& score) {
        return std::ranges::count(allowed, score.language) == 0;
    });
    float total = std::numeric_limits<float>::min();
    for (const LanguageScore& score : sounding.languages) total += score.probability;
    for (LanguageScore& score : sounding.languages) score.probability /= total;
    return sounding;
}

Sounding LanguageJudge::listen_to(const Passage& passage, Samples longest) const {
    Member* listener = inquiry_.team.listener();
    if (listener == nullptr) return {};
    const Interval sample = sample_of(passage, longest).time();
    std::vector<KeptSounding>& kept = inquiry_.soundings;
    const auto same = std::ranges::find_if(kept, [&](const KeptSounding& one) {
        return one.sample == sample && std::ranges::equal(one.allowed, allowed_);
    });
    if (same != kept.end()) return same->sounding;
    kept.push_back({sample,
                    {allowed_.begin(), allowed_.end()},
                    sound_out(listener->model(), passage, longest, allowed_, inquiry_.context)});
    return kept.back().sounding;
}

Sounding LanguageJudge::listen_to(const Passage& passage) const {
    return listen_to(passage, full_length);
}

std::string LanguageJudge::written_in(const Opinion& opinion, const Sounding& sounding) const {
    std::string best;
    float highest = std::numeric_limits<float>::lowest();
    for (const auto& [language, words] : written_evidence(valid_utf8(opinion.text()))) {
        if (!inquiry_.team.first().knows(language) ||
            (!allowed_.empty() && std::ranges::count(allowed_, language) == 0))
            continue;
        const float score = word_weight * opinion.confidence() * static_cast<float>(words) +
                            std::log(sounding.probability_of(language) + least_probability) +
                            (language == inquiry_.known().usual_language ? habit_weight : 0) +
                            (language == "en" ? english_weight : 0);
        if (score > highest) std::tie(best, highest) = std::pair(language, score);
    }
    return best;
}

std::optional<LanguageRun> LanguageJudge::as_plain(const Passage& passage,
                                                   const Opinion& first) const {
    const Circumstances& known = inquiry_.known();
    const std::string language = written_in(first, {});
    if ((first.words.empty() && known.usual_language.empty()) ||
        !is_written_as(valid_utf8(first.text()), language) ||
        (language != "en" && count_english(first) > 0))
        return std::nullopt;

    auto ranked = least_sure_first(passage, first, language, known);
    if (ranked.empty() && language != known.usual_language)
        ranked.emplace_back(first.confidence(), passage);

    LanguageRun run{passage, language, {}, true};
    // The listener could not overrule this, so it is not asked.
    if (!ranked.empty() && ranked.front().first >= sure_english && language == "en" &&
        is_plainly_english(valid_utf8(first.text()))) {
        run.sounding.languages = {{language, ranked.front().first}};
        return run;
    }
    for (bool needs_sample = known.committed.empty(); const auto& [confidence, part] : ranked) {
        const bool is_sound = confidence >= sound_confidence;
        if (!std::exchange(needs_sample, false) && is_sound) break;
        run.sounding = listen_to(part, sample_length);
        const float own = run.sounding.probability_of(language);
        const bool has_rival = run.sounding.probability_of(run.sounding.likeliest()) >= 0.5F;
        // A speaker's usual language stands until something speaks against it.
        const bool is_presumed = language == known.usual_language && (is_sound || !has_rival);
        if (own < (is_presumed ? 0.02F : 0.4F)) return std::nullopt;
    }
    return run;
}

std::vector<std::string> LanguageJudge::follow_stretches(const Passage& passage,
                                                         const std::optional<Opinion>& first,
                                                         std::vector<Sounding>& soundings) const {
    const std::string& usual = inquiry_.known().usual_language;
    std::vector<LanguageClip> clips;
    std::set<std::string> heard;
    if (!usual.empty()) {
        clips.push_back({{{usual, 1}}, least_sure_speech});
        heard.insert(usual);
    }
    for (std::size_t i = 0; i < passage.stretches().size(); ++i) {
        const Passage part = passage.part(i);
        const Sounding& sounding = soundings.emplace_back(listen_to(part));
        LanguageClip& clip =
            clips.emplace_back(LanguageClip{sounding.languages, part.speech_length()});
        const Opinion own = first ? first->within(part.time()) : Opinion();
        const std::string written = written_in(own, sounding);
        const bool is_sure = own.confidence() >= (written == "en" ? sure_english : 0.9F) &&
                             own.longest_hole(part) < least_checked;
        for (LanguageScore& score : clip.scores)
            score.probability += is_sure && score.language == written ? 1 : least_probability;
        if (is_sure) heard.insert(written);
        if (!sounding.languages.empty()) heard.insert(sounding.likeliest());
    }
    if (heard.empty()) return std::vector<std::string>(soundings.size());
    std::vector<std::string> languages = follow_switches(clips, {heard.begin(), heard.end()});
    if (!usual.empty()) languages.erase(languages.begin());
    return languages;
}

std::vector<LanguageRun> LanguageJudge::runs_in(const Passage& passage,
                                                const std::optional<Opinion>& first) const {
    if (auto run = first ? as_plain(passage, *first) : std::nullopt) return {*std::move(run)};
    std::vector<Sounding> soundings;
    const std::vector<std::string> languages = follow_stretches(passage, first, soundings);
    std::vector<LanguageRun> runs;
    for (std::size_t start = 0, end = 1; end <= languages.size(); ++end) {
        if (end < languages.size() && languages[end] == languages[start]) continue;
        const Passage part = passage.part(start, end);
        runs.push_back(
            {part, languages[start], end - start > 1 ? listen_to(part) : soundings[start]});
        start = end;
    }
    return runs;
}

std::size_t count_english(const Opinion& opinion) {
    return count_english_words(valid_utf8(opinion.text()));
}

}  // namespace earful::routing
