#include "pipeline/routing/opinion.h"

#include <algorithm>

#include "pipeline/clips/noise.h"
#include "pipeline/transcript/repetition.h"
#include "pipeline/transcript/wording.h"
#include "support/pattern.h"
#include "support/text.h"

namespace earful::routing {
namespace {

/// Another model's tokens mean nothing to this one.
void continue_own_words(DecodeRequest& own, const DecodeRequest& request,
                        const Authorship& author) {
    const std::vector<Word>& committed = request.circumstances.committed;
    const auto is_own = [&](const Word& word) { return word.author && *word.author == author; };
    if (committed.empty() || !std::ranges::all_of(committed, is_own)) return;
    own.prefix = request.prefix;
    own.draft = request.draft;
}

Opinion opinion_of(Recognition recognition, const Passage& passage,
                   const std::shared_ptr<const Authorship>& author) {
    Opinion opinion{{}, 0, recognition.cut_off};
    for (Phrase& phrase : recognition.phrases)
        std::ranges::move(phrase.words, std::back_inserter(opinion.words));
    if (recognition.cut_off) drop_loop(opinion.words);
    if (std::erase_if(opinion.words, is_cry) > 0 && opinion.words.empty())
        opinion.has_looped = true;
    if (spoken_form(opinion.text()).empty()) opinion.words.clear();
    const auto [start, end] = passage.time();
    for (Word& word : opinion.words) {
        word.time = {std::min(start + word.time.start, end - 1),
                     std::min(start + word.time.end, end)};
        word.author = author;
    }
    return opinion;
}

}  // namespace

Opinion Opinion::within(Interval time) const {
    Opinion part{{}, silence, has_looped};
    std::ranges::copy_if(words, std::back_inserter(part.words), [&](const Word& word) {
        return time.start <= word.time.start && word.time.start < time.end;
    });
    return part;
}

Interval Opinion::widest_hole(const Passage& passage) const {
    Samples covered = passage.time().start;
    Interval widest{covered, covered};
    const auto end_hole = [&](Samples end) {
        if (end > covered && passage.speech_within({covered, end}) > passage.speech_within(widest))
            widest = {covered, end};
    };
    for (const Word& word : words) {
        end_hole(word.time.start);
        covered = std::max(covered, word.time.end);
    }
    end_hole(passage.time().end);
    return widest;
}

bool Opinion::has_only_fillers() const {
    static const Pattern noise("^(?:a+h+|who+a+|wow|wo+|(?:ha)+|sh+|you)$");
    return std::ranges::all_of(words, [](const Word& word) {
        const std::string form = spoken_form(word.text);
        return is_filler(form) || noise.is_in(form);
    });
}

bool surely_end_sentence(std::span<const Word> words) {
    return !words.empty() && ends_sentence(words.back().text) &&
           words.back().probability >= sure_word;
}

void Opinion::append(Opinion later) {
    std::ranges::move(later.words, std::back_inserter(words));
}

void Opinion::label(const std::string& language) {
    std::shared_ptr<const Authorship> author;
    for (Word& word : words) {
        if (!author || author->model != word.author->model)
            author = std::make_shared<Authorship>(Authorship{word.author->model, language});
        word.author = author;
    }
}

Opinion Inquiry::ask(Member& member, const Passage& passage, const std::string& language,
                     std::span<const std::string> allowed) const {
    const SpeechModel& recogniser = member.model();
    // A large model takes seconds over a whole window. Its quick clips still spell a word or two,
    // but cannot tell their language.
    const bool is_quick = recogniser.quick_clips_suffice() ||
                          (!language.empty() && passage.time().length() < milliseconds(2500));
    std::unique_ptr<ClipStream> fresh;
    ClipStream* clip = encoded;
    if (clip == nullptr || &member != &team.first() || clip->length() != passage.time().length()) {
        fresh = is_quick ? recogniser.open_quick_clip() : recogniser.open_clip();
        fresh->append(passage.audio());
        clip = fresh.get();
    }
    DecodeRequest own;
    own.language = language;
    if (language.empty()) {
        const auto scores = clip->detect_language(context);
        const auto best = std::ranges::find_if(scores, [&](const LanguageScore& score) {
            return allowed.empty() || std::ranges::count(allowed, score.language) > 0;
        });
        if (best != scores.end()) own.language = best->language;
    }
    own.detail = Detail::words;
    own.terms = request.terms;
    own.most_tokens = most_tokens_in(passage.time().length());
    const auto author = std::make_shared<const Authorship>(Authorship{member.name(), own.language});
    if (passage.time().start == 0 && member.capabilities().takes_language)
        continue_own_words(own, request, *author);

    Opinion opinion = opinion_of(clip->decode(own, context), passage, author);
    opinion.silence = clip->silence_probability(context).value_or(0);
    return opinion;
}

Opinion Inquiry::follow(const Passage& clip, const std::string& language,
                        RunningClip& running) const {
    return opinion_of(
        running.decode(clip.audio(), language, request.terms, context), clip,
        std::make_shared<const Authorship>(Authorship{team.first().name(), language}));
}

}  // namespace earful::routing
