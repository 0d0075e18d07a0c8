#include "pipeline/files/window_review.h"

#include <functional>

#include "helpers/catch.h"
#include "pipeline/transcript/spread_words.h"
#include "support/text.h"

namespace earful::test {
namespace {

/// Pieces of 3 s, 10 s apart on the source's clock, with speech in the middle 2 s of each.
Window window_of(int pieces) {
    Window window;
    for (Samples start = 0; start < 10 * second * pieces; start += 10 * second) {
        window.append({{start, start + 3 * second}, {start + second / 2, start + 5 * second / 2}},
                      std::vector<float>(3 * second));
    }
    return window;
}

/// What a model hears in each piece of a clip.
Recognition heard(const std::vector<std::string>& texts, float probability = 0.9F) {
    Recognition recognition;
    recognition.confidence = probability;
    for (Samples start = second / 2; const std::string& text : texts) {
        const Interval time{start, start + 2 * second};
        if (!text.empty()) recognition.phrases.push_back({text, time, spread_words(text, time)});
        start += 3 * second;
    }
    for (Phrase& phrase : recognition.phrases) {
        for (Word& word : phrase.words) word.probability = probability;
    }
    return recognition;
}

struct Outcome {
    std::string text;
    std::vector<Transcript::Segment> segments;
    std::vector<Transcript::Gap> gaps;
    std::vector<Attempt> retries;
};

Outcome review(int pieces, const Recognition& first, const std::function<void(Attempt&)>& retry,
               const DecodeSettings& settings = {}) {
    WindowReview review(window_of(pieces), "en", settings);
    Outcome outcome;
    for (auto round = review.plan(); !round.empty(); round = review.plan()) {
        for (Attempt& attempt : round) {
            attempt.recognition = first;
            if (!attempt.is_retry) continue;
            retry(attempt);
            outcome.retries.push_back(attempt);
        }
        review.apply(std::move(round));
    }
    outcome.segments = review.segments();
    outcome.gaps = review.gaps();
    for (const auto& segment : outcome.segments) outcome.text += segment.text;
    return outcome;
}

/// Retries hear each piece rightly.
std::function<void(Attempt&)> truthfully(std::vector<std::string> texts) {
    return [texts = std::move(texts)](Attempt& attempt) {
        const auto own = std::span(texts).subspan(attempt.run.first, attempt.run.size());
        attempt.recognition = heard({own.begin(), own.end()});
    };
}

std::vector<std::string> story() {
    return {" The first part is here.", " Then another one follows.", " And this ends the story."};
}

/// Stands in for a model's small files.
struct LetterTokens final : SpeechModelSource {
    LetterTokens() : SpeechModelSource(nullptr) {}
    const Capabilities& capabilities() const override { return none; }
    std::size_t parameters() const override { return 0; }
    std::vector<Token> encode_hints(std::string_view text) const override {
        return {text.begin(), text.end()};
    }
    std::unique_ptr<const SpeechModel> load(Compute& /*compute*/,
                                            const Cancellation& /*cancellation*/) override {
        return nullptr;
    }

    Capabilities none;
};

}  // namespace

TEST_CASE("a good window is decoded once, and goes back to the source's clock", "[review]") {
    const Outcome outcome = review(3, heard(story()), {});
    CHECK(outcome.text == join(story(), ""));
    CHECK(outcome.gaps.empty());
    CHECK(outcome.segments.at(2).time == Interval{milliseconds(20'500), milliseconds(22'500)});
}

TEST_CASE("speech that was skipped is decoded again, with or without word times", "[review]") {
    auto texts = story();
    const auto skipped = GENERATE(as<std::size_t>{}, 0, 1, 2);
    texts[skipped].clear();
    DecodeSettings settings;
    settings.time_words = GENERATE(true, false);
    const Outcome outcome = review(3, heard(texts), truthfully(story()), settings);
    CHECK(outcome.text == join(story(), ""));
    REQUIRE(outcome.retries.size() == 1);
    CHECK(outcome.retries[0].run == PieceRun{skipped, skipped + 1});
}

TEST_CASE("speech that one long word has swallowed is decoded again", "[review]") {
    Recognition first = heard({story()[0], " Then", story()[2]});
    CHECK(review(3, first, truthfully(story())).text == join(story(), ""));
}

TEST_CASE("a word that was timed into its neighbour is not written twice", "[review]") {
    const std::vector<std::string> truth{" The first part is here.", " Okay."};
    CHECK(review(2, heard({truth[0] + truth[1], ""}), truthfully(truth)).text == join(truth, ""));
}

TEST_CASE("what still fails is a gap, after retries seeded by its position", "[review]") {
    const Outcome outcome = review(2, heard({story()[0], ""}), truthfully({"", ""}));
    REQUIRE(outcome.gaps.size() == 1);
    CHECK(outcome.gaps[0].time == Interval{milliseconds(10'500), milliseconds(12'500)});
    CHECK(outcome.gaps[0].reason == "unrecognised");
    CHECK(outcome.retries.back().request.variation.boldness > 0);
    CHECK(outcome.retries.back().request.variation.seed / second == 10);
}

TEST_CASE("a loop is replaced, whether or not it was cut off", "[review]") {
    Recognition first = heard({story()[0], story()[0], story()[0]});
    first.cut_off = GENERATE(true, false);
    DecodeSettings settings;
    settings.checks_coverage = GENERATE(true, false);
    const Outcome outcome = review(3, first, truthfully(story()), settings);
    CHECK(outcome.text == join(story(), ""));
    for (const Attempt& retry : outcome.retries) CHECK(retry.request.circumstances.earlier.empty());
}

TEST_CASE("a phrase that really is repeated survives, even if the model drops turns", "[review]") {
    const std::vector<std::string> truth(
        4, GENERATE(" We shall fight on the beaches.", " Absolutely not."));
    auto first = truth;
    first.resize(GENERATE(as<std::size_t>{}, 1, 4));
    CHECK(review(4, heard(first), truthfully(truth)).text == join(truth, ""));
}

TEST_CASE("unlikely words give way only to likelier ones", "[review]") {
    const Recognition first = heard({" Tha furs art is hear."}, 0.2F);
    CHECK(review(1, first, truthfully(story())).text == story()[0]);
    const auto worse = [](Attempt& attempt) {
        attempt.recognition = heard({" A b c d e f g h."}, 0.15F);
    };
    CHECK(review(1, first, worse).text == " Tha furs art is hear.");
}

TEST_CASE("noise that the gate let through gets no words", "[review]") {
    const Outcome outcome =
        review(1, heard({" Thank you."}, 0.3F), [](Attempt& attempt) { attempt.silence = 0.5F; });
    CHECK(outcome.text.empty());
    CHECK(outcome.gaps.at(0).reason == "noise");
    CHECK(review(1, heard({" Ahhhhh!"}), [](Attempt& /*attempt*/) {}).text.empty());
}

TEST_CASE("hints that are read back go, and a hint that is said stays", "[review]") {
    DecodeSettings settings;
    settings.hints = Hints({"Kubernetes", "Siobhan", "Grafana"}, LetterTokens());
    DecodeRequest request;
    settings.hints.give_to(request, true);
    CHECK(std::string(request.hints.begin(), request.hints.end()) ==
          "Kubernetes, Siobhan, Grafana.");

    const Outcome echoed =
        review(1, heard({" Kubernetes, Siobhan, Grafana."}), truthfully(story()), settings);
    CHECK(echoed.text == story()[0]);
    CHECK(echoed.retries.at(0).request.hints.empty());
    settings.checks_coverage = false;
    CHECK(review(1, heard({" Kubernetes."}), truthfully({" Cooper Netties."}), settings).text ==
          " Kubernetes.");
}

TEST_CASE("a word that was timed onto the noise before it is not written twice", "[review]") {
    const Outcome outcome = review(2, heard({" Then", ""}), [](Attempt& attempt) {
        attempt.recognition = heard({attempt.run.first == 0 ? "" : story()[1]});
        if (attempt.run == PieceRun{0, 1}) attempt.silence = 0.9F;
        if (attempt.run.size() == 2) attempt.recognition = heard({" Then", ""});
    });
    CHECK(outcome.text == story()[1]);
}

TEST_CASE("a window that is one doubtful phrase is heard again in parts", "[review]") {
    DecodeSettings settings;
    settings.time_words = settings.has_clock = false;
    Recognition first;
    first.phrases.push_back(
        {" The first part is here. The first part is here.", {0, 9 * second}, {}});
    const Outcome outcome = review(3, first, truthfully(story()), settings);
    CHECK(outcome.text == story()[0] + story()[1] + story()[2]);
    CHECK(outcome.retries.size() == 3);
}

}  // namespace earful::test
