#include <map>

#include "helpers/catch.h"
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

/// Writes its own languages rightly, and anything else as unsure nonsense. With `loses_count`, it
/// drops the fifth of a row of equal words, and all before a word "skip". The decoder's times for
/// "late" and "early" are wrong, and their corrections right.
struct Skills {
    const Talk& talk;
    std::vector<std::string> languages;
    bool loses_count;
    int& soundings;  ///< How often a model of many languages was asked for one.
};

class TalkClip final : public ClipStream {
public:
    explicit TalkClip(const Skills& skills) : ClipStream(milliseconds(30'000)), skills_(skills) {}

    std::vector<Talk::Said> words() const { return skills_.talk.words_in(audio()); }
    std::vector<LanguageScore> detect_language(Context& /*context*/) override {
        if (skills_.languages.size() > 2) ++skills_.soundings;
        const auto all = words();
        if (all.empty() || all.front().language.empty()) return {{"en", 0.3F}};
        return {{all.front().language, 0.99F}};
    }
    std::optional<float> silence_probability(Context& /*context*/) override {
        return std::ranges::all_of(words(), &std::string::empty, &Talk::Said::language) ? 0.9F : 0;
    }
    Recognition decode(const DecodeRequest& /*request*/, Context& /*context*/) override {
        Recognition result;
        std::vector<Word>& written = result.phrases.emplace_back().words;
        int repeats = 0;
        for (const auto& [text, language, time] : words()) {
            repeats = !written.empty() && written.back().text == ' ' + text ? repeats + 1 : 0;
            if (skills_.loses_count && repeats == 4) continue;
            if (skills_.loses_count && text == "skip") written.clear();
            const bool knows = std::ranges::count(skills_.languages, language) > 0;
            written.push_back({' ' + (knows ? text : "blah"), time, knows ? 0.98F : 0.3F, {}});
            if (text != "late" && text != "early") continue;
            const Samples shift = milliseconds(text == "late" ? 750 : -200);
            written.back().correction = Interval();
            written.back().move_to({time.start + shift, time.end + shift});
        }
        return result;
    }

private:
    const Skills& skills_;
};

class Scribe final : public SpeechModel {
public:
    explicit Scribe(Skills skills) : skills_(std::move(skills)) {}

    std::unique_ptr<ClipStream> open_clip() const override {
        return std::make_unique<TalkClip>(skills_);
    }

private:
    Skills skills_;
};

/// A first model of English and German, and a listener and a second that know Japanese too.
struct RoutingTrial : Observer {
    Talk talk;
    bool is_offline = false;
    int downloads = 0;
    std::vector<std::string> warnings;

    void warning(std::string_view message) override { warnings.emplace_back(message); }

    std::vector<Word> committed;
    std::vector<float> lead;  ///< In English.
    bool is_tentative = false;
    int passes = 1;
    int soundings = 0;

    Recognition hear(const std::string& language = "") {
        const Capabilities few{milliseconds(30'000), {"de", "en"}};
        const Capabilities more{few.longest_clip, {"de", "en", "ja"}};
        const auto scribe = [this](const Capabilities& can, bool loses_count) {
            return std::make_shared<Scribe>(Skills{talk, can.languages, loses_count, soundings});
        };
        const auto download = [&](const Context& /*context*/) {
            if (++downloads, is_offline) fail("no network; connect");
            return scribe(more, false);
        };
        const auto router = routing::make_router(
            {Member("first", few, scribe(few, true)),
             Member("listener", more, scribe(more, false)),
             {Member("second", more, Member::Access{[] { return false; }, download})}},
            {});
        const auto clip = router->open_clip();
        clip->append(talk.audio);
        DecodeRequest request;
        request.language = language;
        request.circumstances.speech = talk.speech;
        request.circumstances.committed = committed;
        request.circumstances.lead = lead;
        if (!lead.empty()) request.circumstances.usual_language = "en";
        Context context(Cancellation::never(), *this);
        request.circumstances.is_tentative = is_tentative;
        for (int pass = 1; pass < passes; ++pass) clip->decode(request, context);
        return clip->decode(request, context);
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

TEST_CASE("what the first model skips in unbroken speech is heard alone", "[routing]") {
    RoutingTrial trial;
    const std::string sentence = std::string(in_english) + " skip and the rest of it is here";
    trial.talk.say("en", sentence);
    CHECK(trial.phrases() == Lines{"first en: " + sentence});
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
    const auto kept = [](const std::string& other, int end = 750) {
        routing::Opinion own{timed_words("knew well enough that I", {1, 1, 1, 0.6F, 0.4F})};
        routing::drop_unconfirmed_end(own, {timed_words(other, {1, 1, 1, 1, 1})},
                                      milliseconds(end));
        return own.text();
    };
    CHECK(kept("knew well enough") == " knew well enough");
    CHECK(kept("knew well enough that I") == " knew well enough that I");
    CHECK(kept("knew well enough that", 1500) == " knew well enough that");
    CHECK(kept("knew well enough that", 2500) == " knew well enough that I");
}

TEST_CASE("a model that could not be fetched is used once it is here", "[routing]") {
    int soundings = 0;
    const Talk talk;
    bool is_here = false;
    int tries = 0;
    const auto load = [&](const Context& /*context*/) {
        if (++tries, !is_here) fail("no network");
        return std::make_shared<Scribe>(Skills{talk, {"ja"}, false, soundings});
    };
    Member member("second", {}, Member::Access{[&] { return is_here; }, load});
    CHECK((!member.try_to_load(Context(), "") && !member.try_to_load(Context(), "")));
    is_here = true;
    CHECK(member.try_to_load(Context(), ""));
    CHECK(tries == 2);
}

TEST_CASE("text fits a language by its script, and may borrow a few Latin words", "[routing]") {
    CHECK(is_written_as("Я купил iPhone вчера", "ru"));
    CHECK(is_written_as("Dvořák wrote it", "en"));
    CHECK_FALSE(is_written_as("Sist.", "ru"));
    CHECK_FALSE(is_written_as("Сьогодні", "ru"));
    CHECK_FALSE(is_written_as("В инфомейшен.", "en"));
}

TEST_CASE("committed words replace the start of the text, even if it is misspelt", "[routing]") {
    const auto joined = [](const std::string& said) {
        RoutingTrial trial;
        trial.talk.say("en", said);
        const auto author = std::make_shared<Authorship>(Authorship{"first", "en"});
        const Samples end = 2 * Talk::word_length;
        trial.committed = {{" the", {0, end / 2}, 1, {}, author},
                           {" thing", {end / 2, end}, 1, {}, author}};
        return trial.hear("en").phrases.at(0).text;
    };
    CHECK(joined("the thing, the thing is") == " the thing the thing is");
    CHECK(joined("he sing is") == " the thing is");
    CHECK(joined("in the thing is") == " the thing is");
    CHECK(joined("he a a thing is") == " the thing is");
    CHECK(joined("a b c nothing is") == " the thing nothing is");
}

TEST_CASE("a lead's words are not written again, and its language is not imposed", "[routing]") {
    const auto language = GENERATE(as<std::string>{}, "en", "de", "ja");
    const std::string said = std::map<std::string, std::string>{
        {"en", in_english},
        {"de", in_german},
        {"ja", in_japanese}}.at(language);
    RoutingTrial trial;
    trial.lead = std::exchange(trial.talk.say("en", "where is the boat now").audio, {});
    trial.talk.speech.clear();
    trial.talk.say(language, said);
    CHECK(trial.phrases() ==
          Lines{(language == "ja" ? "second " : "first ") + language + ": " + said});
    CHECK(trial.hear().phrases.at(0).words.at(1).time.start == Talk::word_length);
}

TEST_CASE("words timed in a lead's last pause go by their sound", "[routing]") {
    RoutingTrial trial;
    trial.lead = std::exchange(trial.talk.say("en", "why is the boat late").audio, {});
    trial.talk.speech.clear();
    const std::string said = std::string("early ") + in_english;
    trial.talk.say("en", said);
    CHECK(trial.phrases() == Lines{"first en: " + said});
    CHECK(trial.hear().phrases.at(0).words.at(0).exact_time() == Interval{0, Talk::word_length});
}

TEST_CASE("a live clip's passes do not listen to one sample twice", "[routing]") {
    RoutingTrial trial;
    trial.talk.say("de", in_german);
    trial.passes = 3;
    CHECK(trial.phrases() == Lines{std::string("first de: ") + in_german});
    CHECK(trial.soundings == 1);
}

TEST_CASE("English that is sure throughout needs no listener", "[routing]") {
    RoutingTrial trial;
    trial.talk.say("en", in_english);
    CHECK(trial.phrases() == Lines{std::string("first en: ") + in_english});
    CHECK(trial.soundings == 0);
}

TEST_CASE("a short sentence needs no listener if two of its words are only English", "[routing]") {
    const bool is_plain = GENERATE(false, true);
    RoutingTrial trial;
    trial.talk.say("en",
                   is_plain ? "she sent me the pages in question" : "send me the pages in full");
    CHECK(trial.phrases().at(0).starts_with("first en: "));
    CHECK((trial.soundings == 0) == is_plain);
}

TEST_CASE("the last checks wait for a longer pause, unless a sentence has ended", "[routing]") {
    const std::string ending = GENERATE("today", "today.");
    RoutingTrial trial;
    trial.lead = std::exchange(trial.talk.say("en", "where is the boat now").audio, {});
    trial.talk.speech.clear();
    trial.talk.say("en", in_english).say("", "woof").say("en", "and it is there " + ending);
    trial.is_tentative = true;
    const bool has_bark = join(trial.phrases(), "").find("blah") != std::string::npos;
    CHECK(has_bark == (ending == "today"));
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
