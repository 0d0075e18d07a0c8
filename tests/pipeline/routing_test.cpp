#include "helpers/catch.h"
#include "models/buffered_clip.h"
#include "pipeline/routing/abrupt_end.h"
#include "pipeline/routing/numbers.h"
#include "pipeline/routing/router.h"
#include "pipeline/transcript/chinese_script.h"
#include "support/alphabet.h"
#include "support/error.h"
#include "support/text.h"

namespace earful::test {
namespace {

using routing::Member;

/// A clip whose samples say which word they are. A word of no language is a bark.
class Talk {
public:
    static constexpr Samples word_length = milliseconds(400);
    struct Said {
        std::string text;
        std::string language;
        Interval time;
    };

    Talk& say(const std::string& language, const std::string& sentence) {
        const Samples start = std::ssize(audio);
        for (const std::string& word : split(sentence, ' ')) {
            said_.push_back({word, language, {}});
            audio.insert(audio.end(), word_length, level + step * static_cast<float>(said_.size()));
        }
        speech.push_back({start, std::ssize(audio)});
        audio.insert(audio.end(), milliseconds(600), 1e-4F);
        return *this;
    }

    std::vector<Said> words_in(std::span<const float> part) const {
        std::vector<Said> found;
        for (auto run = part.begin(), next = run; run != part.end(); run = next) {
            next = std::find_if(run, part.end(), [&](float sample) { return sample != *run; });
            if (*run < level || next - run <= word_length / 2) continue;
            found.push_back(
                said_.at(static_cast<std::size_t>(std::lround((*run - level) / step)) - 1));
            found.back().time = {run - part.begin(), next - part.begin()};
        }
        return found;
    }

    std::vector<float> audio;
    std::vector<Interval> speech;

private:
    static constexpr float level = 0.1F;
    static constexpr float step = 1e-4F;
    std::vector<Said> said_;
};

class TalkClip final : public BufferedClip {
public:
    explicit TalkClip(const Talk& talk) : BufferedClip(milliseconds(30'000)), talk_(talk) {}

    std::vector<Talk::Said> words() const { return talk_.words_in(audio()); }
    std::vector<LanguageScore> detect_language(const Cancellation& /*cancellation*/) override {
        const auto all = words();
        if (all.empty() || all.front().language.empty()) return {{"en", 0.3F}};
        return {{all.front().language, 0.99F}};
    }
    std::optional<float> silence_probability(const Cancellation& /*cancellation*/) override {
        return std::ranges::all_of(words(), &std::string::empty, &Talk::Said::language) ? 0.9F : 0;
    }
    ClipTensors tensors(const Cancellation& /*cancellation*/) override { return {}; }

private:
    void on_growth() override {}
    const Talk& talk_;
};

/// Writes its own languages rightly, and anything else as unsure nonsense. With `loses_count`, it
/// drops the fifth of a row of equal words.
class Scribe final : public SpeechModel {
public:
    Scribe(const Talk& talk, std::vector<std::string> languages, bool loses_count)
        : talk_(talk), loses_count_(loses_count) {
        capabilities_.languages = std::move(languages);
    }

    const Capabilities& capabilities() const override { return capabilities_; }
    std::unique_ptr<ClipStream> open_clip() override { return std::make_unique<TalkClip>(talk_); }
    std::unique_ptr<DecodeBatch> open_batch() override { return std::make_unique<Writing>(*this); }

private:
    struct Writing final : DecodeBatch {
        explicit Writing(const Scribe& owner) : scribe(owner) {}
        std::size_t size() const override { return finished.size(); }
        std::size_t capacity() const override { return 1; }
        std::vector<Finished> step() override { return std::exchange(finished, {}); }
        void add(ClipStream& clip, DecodeRequest /*request*/,
                 const Cancellation& /*cancellation*/) override {
            finished.push_back({&clip, {}});
            finished.back().recognition.phrases = {
                {"", {}, scribe.write(dynamic_cast<TalkClip&>(clip).words())}};
        }
        const Scribe& scribe;
        std::vector<Finished> finished;
    };

    std::vector<Word> write(const std::vector<Talk::Said>& said) const {
        std::vector<Word> words;
        int repeats = 0;
        for (const auto& [text, language, time] : said) {
            repeats = !words.empty() && words.back().text == ' ' + text ? repeats + 1 : 0;
            if (loses_count_ && repeats == 4) continue;
            const bool knows = std::ranges::count(capabilities_.languages, language) > 0;
            words.push_back({' ' + (knows ? text : "blah"), time, knows ? 0.98F : 0.3F, {}});
        }
        return words;
    }

    const Talk& talk_;
    Capabilities capabilities_;
    bool loses_count_;
};

/// A first model of English and German, and a listener and a second that know Japanese too.
struct RoutingTrial : Observer {
    Talk talk;
    bool is_offline = false;
    int downloads = 0;
    std::vector<std::string> warnings;

    void warning(std::string_view message) override { warnings.emplace_back(message); }

    Member member(const std::string& name, const std::vector<std::string>& languages) {
        const auto load = [=, this] {
            if (name == "second" && (++downloads, is_offline)) fail("no network; connect");
            return std::make_unique<Scribe>(talk, languages, name == "first");
        };
        return {name, languages, {[=] { return name != "second"; }, load}};
    }

    Recognition hear(const std::string& language = "") {
        std::vector<Member> listeners;
        std::vector<Member> seconds;
        listeners.push_back(member("listener", {"de", "en", "ja"}));
        seconds.push_back(member("second", {"de", "en", "ja"}));
        Capabilities can;
        can.longest_clip = milliseconds(30'000);
        const auto router =
            make_router(routing::Team(member("first", {"de", "en"}), std::move(listeners),
                                      std::move(seconds), *this),
                        can, {});
        const auto clip = router->open_clip();
        clip->append(talk.audio);
        DecodeRequest request;
        request.language = language;
        request.circumstances.speech = talk.speech;
        return router->decode(*clip, request, Cancellation());
    }

    /// Each phrase as "model language: text".
    std::vector<std::string> phrases(const std::string& language = "") {
        std::vector<std::string> found;
        for (const Phrase& phrase : hear(language).phrases) {
            const Authorship& author = *phrase.words.front().author;
            found.push_back(author.model + ' ' + author.language + ':' + phrase.text);
        }
        return found;
    }
};

using Lines = std::vector<std::string>;
constexpr const char* in_english = "the boat is in the harbour today";
constexpr const char* in_german = "das Boot ist nicht in der Nähe";
constexpr const char* in_japanese = "fune wa minato ni arimasu yo ne";

std::vector<Word> timed_words(const std::string& text, const std::vector<float>& probabilities) {
    std::vector<Word> words;
    for (const std::string& word : split(text, ' ')) {
        const Samples start = milliseconds(150) * std::ssize(words);
        words.push_back(
            {' ' + word, {start, start + milliseconds(150)}, probabilities.at(words.size()), {}});
    }
    return words;
}

}  // namespace

TEST_CASE("the first model's own languages fetch no other model", "[routing]") {
    RoutingTrial trial;
    trial.talk.say("en", in_english).say("de", in_german);
    CHECK(trial.phrases() ==
          Lines{std::string("first en: ") + in_english, std::string("first de: ") + in_german});
    CHECK(trial.downloads == 0);
}

TEST_CASE("each stretch goes to a model that knows its language", "[routing]") {
    RoutingTrial trial;
    trial.talk.say("en", in_english).say("ja", in_japanese).say("en", in_english);
    const std::string english = std::string("first en: ") + in_english;
    CHECK(trial.phrases() == Lines{english, std::string("second ja: ") + in_japanese, english});
    CHECK(trial.downloads == 1);
}

TEST_CASE("without a second model, a gap names the language and the remedy", "[routing]") {
    RoutingTrial trial;
    trial.is_offline = true;
    trial.talk.say("ja", in_japanese).say("en", in_english).say("ja", in_japanese);
    const Recognition heard = trial.hear();
    REQUIRE(heard.phrases.size() == 1);
    CHECK(heard.phrases.front().text == std::string(" ") + in_english);
    REQUIRE(heard.omissions.size() == 2);
    CHECK(heard.omissions.back().time == trial.talk.speech.back());
    CHECK(heard.omissions.back().reason ==
          "language: Japanese (ja); run `earful models pull second`");
    CHECK(trial.downloads == 1);
    CHECK(trial.warnings.size() == 1);
}

TEST_CASE("one word in another language is not worth a download, unless it was asked for",
          "[routing]") {
    RoutingTrial trial;
    trial.talk.say("ja", "hai");
    CHECK(trial.phrases() == Lines{"listener ja: hai"});
    CHECK(trial.downloads == 0);
    CHECK(trial.phrases("ja") == Lines{"second ja: hai"});
}

TEST_CASE("a bark gets no words, alone or between sentences", "[routing]") {
    RoutingTrial trial;
    trial.talk.say("", "woof");
    CHECK(trial.phrases().empty());
    trial.talk.say("en", in_english).say("", "woof woof").say("en", "yes");
    CHECK(trial.phrases() == Lines{std::string("first en: ") + in_english + " yes"});
}

TEST_CASE("a repeated digit that the first model drops is put back", "[routing]") {
    RoutingTrial trial;
    trial.talk.say("en", "the number is")
        .say("en", "eight eight eight")
        .say("en", "eight eight eight");
    CHECK(trial.phrases() == Lines{"first en: the number is eight eight eight eight eight eight"});
}

TEST_CASE("only strings of unsure digits count as doubtful numbers", "[routing]") {
    CHECK(routing::doubtful_numbers(timed_words("dial five 5 fünf", {1, 0.3F, 0.3F, 0.2F})) ==
          std::vector{milliseconds(150)});
    CHECK(routing::doubtful_numbers(timed_words("dial five five five", {1, 1, 1, 1})).empty());
    CHECK(routing::doubtful_numbers(timed_words("$1,500 or one", {0.1F, 0.1F, 0.1F})).empty());
}

TEST_CASE("an ending stays only as far as another model hears it too", "[routing]") {
    const auto kept = [](const std::string& other) {
        routing::Opinion own{timed_words("knew well enough that I", {1, 1, 1, 0.6F, 0.4F})};
        routing::drop_unconfirmed_end(own, {timed_words(other, {1, 1, 1, 1, 1})},
                                      milliseconds(750));
        return own.text();
    };
    CHECK(kept("knew well enough") == " knew well enough");
    CHECK(kept("knew well enough that I") == " knew well enough that I");
}

TEST_CASE("text fits a language by its script, and may borrow a few Latin words", "[routing]") {
    CHECK(is_written_as("Я купил iPhone вчера", "ru"));
    CHECK(is_written_as("Dvořák wrote it", "en"));
    CHECK_FALSE(is_written_as("Sist.", "ru"));
    CHECK_FALSE(is_written_as("Сьогодні", "ru"));
    CHECK_FALSE(is_written_as("В инфомейшен.", "en"));
}

TEST_CASE("Mandarin is in simplified script unless the language asks otherwise", "[routing]") {
    const auto written = [](const std::string& typed, const std::string& language) {
        std::vector<Word> words{{"頭", {}, 1, {}}, {"发", {}, 1, {}}};
        write_in(script_asked_in(typed), words, language);
        return text_of(words);
    };
    CHECK(written("auto", "zh") == "头发");
    CHECK(written("zh-TW", "zh") == "頭髮");
    CHECK(written("auto", "ja") == "頭发");
}

}  // namespace earful::test
