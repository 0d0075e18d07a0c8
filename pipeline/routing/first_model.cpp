#include "pipeline/routing/first_model.h"

#include <set>

#include "pipeline/routing/spoken_language.h"
#include "pipeline/transcript/wording.h"
#include "support/text.h"

namespace earful::routing {
namespace {

/// The first model seldom spells noise as surely as this.
constexpr float credible = 0.65F;
constexpr float unsure = 0.6F;
constexpr Samples little_speech = milliseconds(3000);

bool is_credible(const Opinion& first) {
    return first.confidence() >= credible && !first.has_only_fillers();
}

}  // namespace

std::optional<Opinion> follow_first(const Inquiry& inquiry, const Passage& clip,
                                    const std::string& language, RunningClip& running) {
    constexpr Samples longest_redone = milliseconds(8000);  // Any more would be a wait.
    constexpr Samples least_hole = milliseconds(800);
    const Circumstances& known = inquiry.known();
    if (!running.has_begun() && !running.has_lead() &&
        (!known.goes_on || clip.speech_length() < little_speech))
        return std::nullopt;
    const Passage open = clip.within(
        {known.committed.empty() ? 0 : known.committed.back().time.end, clip.time().end});
    const auto hole_in = [&](const Opinion& one) {
        return one.within(open.time()).longest_hole(open);
    };
    const auto is_doubtful = [](const Word& word) {
        return word.probability < sure_word && !is_filler(spoken_form(word.text));
    };

    bool is_exact = !running.has_begun();
    Opinion opinion = inquiry.follow(clip, language, running);
    if (!known.goes_on && !is_exact && clip.time().length() <= longest_redone &&
        std::ranges::any_of(opinion.within(open.time()).words, is_doubtful)) {
        running.start_again(longest_redone - clip.time().length());
        is_exact = true;
        opinion = inquiry.follow(clip, language, running);
    }
    if (hole_in(opinion) >= least_hole && (running.has_lead() || !is_exact) &&
        (!known.goes_on || running.admits_rival())) {
        RunningClip alone(inquiry.team.first().model(), {});
        Opinion other = inquiry.follow(clip, language, alone);
        if (hole_in(other) < hole_in(opinion)) {
            running = std::move(alone);
            opinion = std::move(other);
        }
    }
    if (!known.goes_on && opinion.confidence() < unsure) return std::nullopt;
    return opinion;
}

Opinion ask_first(const Inquiry& inquiry, const Passage& passage, const std::string& language) {
    Member& first = inquiry.team.first();
    const Passage trimmed = passage.trimmed();
    const bool trims = passage.speech_length() < little_speech;
    Opinion opinion = inquiry.ask(first, trims ? trimmed : passage, language);
    if (inquiry.known().goes_on) return opinion;
    if (opinion.confidence() < unsure && (trims || opinion.words.empty()) &&
        trimmed.time() != passage.time()) {
        Opinion other = inquiry.ask(first, trims ? passage : trimmed, language);
        if (other.confidence() > opinion.confidence() && !other.has_only_fillers())
            opinion = std::move(other);
    }
    if (!opinion.words.empty() || passage.stretches().size() == 1) return opinion;
    for (std::size_t i = 0; i < passage.stretches().size(); ++i)
        opinion.append(inquiry.ask(first, passage.part(i).trimmed(), language));
    return opinion;
}

Opinion ask_first_in_parts(const Inquiry& inquiry, const Passage& passage,
                           const std::string& language) {
    constexpr Samples longest_part = milliseconds(7000);
    constexpr Samples shortest_part = milliseconds(3000);
    constexpr float sound = 0.88F;
    Opinion all;
    for (const Passage& part : passage.in_parts(longest_part)) {
        Opinion own = ask_first(inquiry, part.trimmed(), language);
        if (part.stretches().size() == 1 ||
            (count_english(own) == 0 && own.confidence() >= sound)) {
            all.append(std::move(own));
            continue;
        }
        Opinion apart;
        for (const Passage& stretch : part.in_parts(shortest_part))
            apart.append(ask_first(inquiry, stretch.trimmed(), language));
        const bool is_better = std::pair(count_english(own), apart.confidence()) >
                               std::pair(count_english(apart), own.confidence());
        all.append(is_better ? apart : own);
    }
    return all;
}

void fill_hole(const Inquiry& inquiry, const Passage& passage, const std::string& language,
               Opinion& opinion) {
    constexpr Samples least_skipped = milliseconds(1500);
    constexpr std::size_t fewest_words = 3;  // Asked what a laugh says, it says one or two.
    const Interval hole = opinion.widest_hole(passage);
    if (passage.stretches().size() > 1 || opinion.words.empty() ||
        !inquiry.known().committed.empty() || passage.speech_within(hole) < least_skipped)
        return;
    Opinion found = inquiry.ask(inquiry.team.first(), passage.within(hole).trimmed(), language);
    if (found.words.size() < fewest_words || !is_credible(found)) return;
    found.label(language);
    const auto place = std::ranges::find_if(
        opinion.words, [&](const Word& word) { return word.time.start >= hole.end; });
    opinion.words.insert(place, found.words.begin(), found.words.end());
}

bool is_thin(const Opinion& opinion) {
    constexpr std::size_t few = 3;
    const float least = opinion.words.size() <= few ? 0.85F : 0.55F;
    return opinion.confidence() < least || opinion.has_only_fillers();
}

bool hears_noise(const Opinion& listener, const Opinion& first) {
    constexpr float least_silence = 0.3F;
    if (is_credible(first) || listener.silence < least_silence) return false;
    if (listener.has_looped) return true;
    // A repeat is likely whatever it repeats, as in "Hop! Hop!" for a bark.
    Opinion fresh;
    std::set<std::string> seen;
    std::ranges::copy_if(listener.words, std::back_inserter(fresh.words), [&](const Word& word) {
        return seen.insert(spoken_form(word.text)).second;
    });
    const bool agree = spoken_form(first.text()) == spoken_form(listener.text());
    const float share_alone = listener.has_only_fillers() ? 0.9F : 0.6F;
    return fresh.confidence() < (agree ? 0.4F : share_alone) * listener.silence;
}

void drop_noises(const Inquiry& inquiry, const Passage& passage, Opinion& opinion) {
    Member* listener = inquiry.team.listener();
    if (listener == nullptr || passage.stretches().size() == 1) return;
    for (std::size_t i = 0; i < passage.stretches().size(); ++i) {
        const Passage part = passage.part(i);
        const Opinion own = opinion.within(part.time());
        if (own.words.empty() || own.confidence() >= credible) continue;
        const std::string& language = own.words.front().author->language;
        if (!listener->knows(language) ||
            !hears_noise(inquiry.ask(*listener, part.trimmed(), language), own))
            continue;
        std::erase_if(opinion.words, [&](const Word& word) {
            return part.time().start <= word.time.start && word.time.start < part.time().end;
        });
    }
}

}  // namespace earful::routing
