#include "pipeline/routing/router.h"

#include <algorithm>
#include <atomic>

#include "pipeline/routing/clip_hearing.h"
#include "pipeline/routing/spoken_language.h"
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

/// What a router's clips have in common.
struct Routes {
    Team team;
    std::vector<std::string> allowed;
    std::atomic<bool> was_routine = true;  ///< Of the latest long clip. For any thread.
};

/// Shorter clips are mostly trimmed before the first model hears them.
constexpr Samples long_clip = milliseconds(4000);

class RoutedClip final : public ClipStream {
public:
    /// `encoded` is the first model's copy of all the audio that this one will have.
    explicit RoutedClip(Routes& routes, std::unique_ptr<ClipStream> encoded = nullptr)
        : ClipStream(routes.team.first().capabilities().longest_clip),
          routes_(routes),
          encoded_(std::move(encoded)) {}

    Recognition decode(const DecodeRequest& request, Context& context) override {
        Team& team = routes_.team;
        const auto allowed = request.language.empty()
                                 ? std::span<const std::string>(routes_.allowed)
                                 : std::span(&request.language, 1);
        if (!running_) running_.emplace(team.first().model(), request.circumstances.lead);
        Heard heard = hear_clip({team, request, context, soundings_, encoded_.get()},
                                Passage(audio(), request.circumstances.speech), allowed, *running_);
        if (team.listener() != nullptr) silence_ = heard.is_noise ? 1.0F : 0.0F;
        if (length() >= long_clip) routes_.was_routine = heard.is_routine;
        return recognition_of(std::move(heard), request);
    }
    std::optional<float> silence_probability(Context& /*context*/) override { return silence_; }

private:
    void on_growth() override { silence_.reset(); }

    Routes& routes_;
    std::unique_ptr<ClipStream> encoded_;
    std::optional<RunningClip> running_;
    std::vector<KeptSounding> soundings_;
    std::optional<float> silence_;  ///< The verdict of the latest decoding.
};

/// It has no batch: what is asked next depends on each answer.
class Router final : public SpeechModel {
public:
    Router(Team team, std::vector<std::string> allowed)
        : routes_{std::move(team), std::move(allowed)} {}

    std::unique_ptr<ClipStream> open_clip() const override {
        return std::make_unique<RoutedClip>(routes_);
    }
    std::unique_ptr<ClipStream> open_encoded_clip(std::span<const float> audio,
                                                  Context& context) const override {
        if (!routes_.was_routine || std::ssize(audio) < long_clip) return nullptr;
        auto encoded = routes_.team.first().model().open_encoded_clip(audio, context);
        if (!encoded) return nullptr;
        auto clip = std::make_unique<RoutedClip>(routes_, std::move(encoded));
        clip->append(audio);
        return clip;
    }

private:
    mutable Routes routes_;
};

}  // namespace

std::unique_ptr<SpeechModel> make_router(Team team, std::vector<std::string> allowed) {
    return std::make_unique<Router>(std::move(team), std::move(allowed));
}

}  // namespace earful::routing
