#include "pipeline/routing/router.h"

#include <algorithm>

#include "pipeline/routing/clip_hearing.h"
#include "support/edit_distance.h"
#include "support/text.h"

namespace earful::routing {
namespace {

/// Puts the committed words in place of the first ones, as many as are spelt most like them.
void start_with(std::span<const Word> committed, std::vector<Word>& words) {
    if (committed.empty()) return;
    const std::string wanted = spoken_form(text_of(committed));
    EditDistance distance(wanted);
    std::size_t fewest = wanted.size();
    auto rest = words.begin();
    for (auto word = words.begin(); word != words.end(); ++word) {
        distance.append(spoken_form(word->text));
        // If this pass lacks some of them, a later word that is only spelt alike must not stand in.
        const bool is_later = word->time.start >= committed.back().time.end + milliseconds(300);
        const bool completes = distance.edits() < fewest &&
                               spoken_form(word->text) == spoken_form(committed.back().text);
        if (distance.edits() > (is_later && !completes ? 0 : fewest)) continue;
        fewest = distance.edits();
        rest = word + 1;
    }
    words.insert(words.erase(words.begin(), rest), committed.begin(), committed.end());
}

/// A phrase is a sentence by one author.
Recognition recognition_of(Heard heard, const DecodeRequest& request) {
    Recognition result;
    result.is_routine = heard.is_routine;
    result.omissions = std::move(heard.omissions);
    if (!heard.opinion.words.empty()) result.confidence = heard.opinion.confidence();
    start_with(request.circumstances.committed, heard.opinion.words);
    for (Word& word : heard.opinion.words) {
        Phrase* open = result.phrases.empty() ? nullptr : &result.phrases.back();
        if (open == nullptr || ends_sentence(open->text) ||
            *open->words.back().author != *word.author) {
            const bool switches =
                open != nullptr && open->words.back().author->language != word.author->language;
            if (!word.text.starts_with(' ') && (switches || !starts_unspaced(word.text)))
                word.text = ' ' + word.text;
            open = &result.phrases.emplace_back(Phrase{"", word.time, {}});
        }
        open->text += word.text;
        open->time.end = std::max(open->time.end, word.time.end);
        result.tokens.insert(result.tokens.end(), word.tokens.begin(), word.tokens.end());
        open->words.push_back(std::move(word));
    }
    return result;
}

class RoutedClip final : public ClipStream {
public:
    RoutedClip(Team& team, std::span<const std::string> allowed)
        : ClipStream(team.first().capabilities().longest_clip), team_(team), allowed_(allowed) {}

    Recognition decode(const DecodeRequest& request, Context& context) override {
        const auto allowed = request.language.empty() ? allowed_ : std::span(&request.language, 1);
        if (!running_) running_.emplace(team_.first().model(), request.circumstances.lead);
        Heard heard = hear_clip({team_, request, context},
                                Passage(audio(), request.circumstances.speech), allowed, *running_);
        if (team_.listener() != nullptr) silence_ = heard.is_noise ? 1.0F : 0.0F;
        return recognition_of(std::move(heard), request);
    }
    std::optional<float> silence_probability(Context& /*context*/) override { return silence_; }

private:
    void on_growth() override { silence_.reset(); }

    Team& team_;
    std::span<const std::string> allowed_;
    std::optional<RunningClip> running_;
    std::optional<float> silence_;  ///< The verdict of the latest decoding.
};

/// It has no batch: what is asked next depends on each answer.
class Router final : public SpeechModel {
public:
    Router(Team team, std::vector<std::string> allowed)
        : team_(std::move(team)), allowed_(std::move(allowed)) {}

    std::unique_ptr<ClipStream> open_clip() const override {
        return std::make_unique<RoutedClip>(team_, allowed_);
    }

private:
    mutable Team team_;
    std::vector<std::string> allowed_;
};

}  // namespace

std::unique_ptr<SpeechModel> make_router(Team team, std::vector<std::string> allowed) {
    return std::make_unique<Router>(std::move(team), std::move(allowed));
}

}  // namespace earful::routing
