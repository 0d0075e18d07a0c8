#include "pipeline/routing/router.h"

#include <algorithm>

#include "models/buffered_clip.h"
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
        if (distance.edits() > fewest) continue;
        fewest = distance.edits();
        rest = word + 1;
    }
    words.insert(words.erase(words.begin(), rest), committed.begin(), committed.end());
}

/// A phrase is a sentence by one author.
Recognition recognition_of(Heard heard, const DecodeRequest& request) {
    Recognition result;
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

class RoutedClip final : public BufferedClip {
public:
    using BufferedClip::BufferedClip;

    std::vector<LanguageScore> detect_language(const Cancellation& /*cancellation*/) override {
        return {};
    }
    std::optional<float> silence_probability(const Cancellation& /*cancellation*/) override {
        return silence_;
    }
    ClipTensors tensors(const Cancellation& /*cancellation*/) override { return {}; }

    Recognition decode(const Inquiry& inquiry, std::span<const std::string> allowed) {
        Heard heard = hear_clip(inquiry, Passage(audio(), inquiry.known().speech), allowed);
        if (inquiry.team.listener() != nullptr) silence_ = heard.is_noise ? 1.0F : 0.0F;
        return recognition_of(std::move(heard), inquiry.request);
    }

private:
    void on_growth() override { silence_.reset(); }

    std::optional<float> silence_;  ///< The verdict of the latest decoding.
};

/// One clip at a time: what is asked next depends on each answer.
class RoutedBatch final : public DecodeBatch {
public:
    RoutedBatch(Team& team, std::span<const std::string> allowed)
        : team_(team), allowed_(allowed) {}

    std::size_t size() const override { return finished_.size(); }
    std::size_t capacity() const override { return 1; }
    void add(ClipStream& clip, DecodeRequest request, const Cancellation& cancellation) override {
        const auto allowed = request.language.empty()
                                 ? allowed_
                                 : std::span<const std::string>(&request.language, 1);
        finished_.push_back({&clip, dynamic_cast<RoutedClip&>(clip).decode(
                                        {team_, request, cancellation}, allowed)});
    }
    std::vector<Finished> step() override { return std::exchange(finished_, {}); }

private:
    Team& team_;
    std::span<const std::string> allowed_;
    std::vector<Finished> finished_;
};

class Router final : public SpeechModel {
public:
    Router(Team team, Capabilities capabilities, std::vector<std::string> allowed)
        : team_(std::move(team)),
          capabilities_(std::move(capabilities)),
          allowed_(std::move(allowed)) {}

    const Capabilities& capabilities() const override { return capabilities_; }
    std::unique_ptr<ClipStream> open_clip() override {
        return std::make_unique<RoutedClip>(capabilities_.longest_clip);
    }
    std::unique_ptr<DecodeBatch> open_batch() override {
        return std::make_unique<RoutedBatch>(team_, allowed_);
    }

private:
    Team team_;
    Capabilities capabilities_;
    std::vector<std::string> allowed_;
};

}  // namespace

std::unique_ptr<SpeechModel> make_router(Team team, Capabilities capabilities,
                                         std::vector<std::string> allowed) {
    return std::make_unique<Router>(std::move(team), std::move(capabilities), std::move(allowed));
}

}  // namespace earful::routing
