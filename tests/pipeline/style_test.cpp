#include <random>

#include "helpers/catch.h"
#include "models/decoding/term_tree.h"
#include "pipeline/live/event_writer.h"
#include "pipeline/style/restyler.h"
#include "pipeline/transcript/spread_words.h"
#include "support/error.h"
#include "support/text.h"

namespace earful::test {
namespace {

using Rewrite = std::pair<std::string, std::string>;

/// A word every half second.
std::vector<Word> said(const std::string& text, const std::string& language = "en") {
    std::vector<Word> words = spread_words(' ' + text, {});
    const auto author = std::make_shared<const Authorship>(Authorship{"", language});
    for (Samples start = 0; Word & word : words) {
        word.time = {start, start + milliseconds(400)};
        word.author = author;
        start += milliseconds(500);
    }
    return words;
}

std::string styled(const std::string& text, Style style, const std::string& list = "") {
    Restyler restyler(style, parse_term_lists({list}).replacements);
    return std::string(trim(text_of(restyler.push(said(text), true))));
}

}  // namespace

TEST_CASE("numbers, dates, times, money and titles are written as people write them", "[style]") {
    const auto [spoken, written] = GENERATE(values<Rewrite>({
        {"In twenty twenty one, not nineteen oh five.", "In 2021, not 1905."},
        {"the nineteen eighties and two thousand and five", "the 1980s and 2005"},
        {"two thousand people, the census of two thousand", "2,000 people, the census of 2000"},
        {"almost EUR sixty four billion euros", "almost €64 billion"},
        {"five dollars and twenty cents, a dollar and five cents", "$5.20, $1.05"},
        {"two and a half million dollars or GBP forty", "$2.5 million or £40"},
        {"three point five percent, up point two percent", "3.5%, up 0.2%"},
        {"at this point five percent", "at this point 5%"},
        {"five to ten per cent, thirty to forty thousand", "5 to 10%, 30 to 40 thousand"},
        {"between two hundred and three hundred dollars", "between $200 and $300"},
        {"a hundred and twenty, three seventy four million", "120, 374 million"},
        {"two million five hundred thousand and six", "2,500,006"},
        {"nineteen thousand and four point seven million", "19,000 and 4.7 million"},
        {"march twenty second, eighteen thirty seven", "March 22, 1837"},
        {"June thirty twenty twenty, March nineteen o one", "June 30, 2020, March 1901"},
        {"the third of May, the twenty first century", "the 3rd of May, the 21st century"},
        {"at three thirty, ten oh five a.m. or seven p m", "at 3:30, 10:05 a.m. or 7 p.m."},
        {"from nine thirty to ten thirty", "from 9:30 to 10:30"},
        {"mister Hale, missus Lee and doctor Wu", "Mr. Hale, Mrs. Lee and Dr. Wu"},
        {"a twenty-one-year-old, seven out of ten", "a 21-year-old, 7 out of 10"},
        {"A hundred dollar bill, a million dollar question", "A $100 bill, a $1 million question"},
        {"a hundred percent chance of a hundred dollars", "a 100% chance of $100"},
        {"the war of eighteen twelve, until nineteen forty five", "the war of 1812, until 1945"},
        {"call five five five oh one double two", "call 5550122"},
    }));
    CHECK(styled(spoken, Style::written) == written);
    CHECK(styled(spoken, Style::verbatim) == spoken);
    CHECK(styled(written, Style::written) == written);
}

TEST_CASE("words that could stand for another value stay words", "[style]") {
    const std::string spoken = GENERATE(
        "two or three hundred", "fifteen twenty minutes", "twenty twenty five minutes",
        "it was one twenty", "at one point two people left", "a twenty second delay",
        "half a million dollars", "a few hundred thousand", "twenty one-hour sessions",
        "twenty uh five", "two thousand, three hundred", "thirteen / fourteen hundred",
        "between a hundred and twenty", "it sold at three thirty", "ten ten Pacific Street",
        "I for one am glad", "one two three go", "you may first go", "in June two people left",
        "five dollars fifty", "Ocean's Eleven", "three tenths", "see the doctor Monday",
        "no one knows", "it costs nineteen ninety nine", "from fourteen ninety five each",
        "it leaves at nineteen forty five", "open until eighteen thirty",
        "the score was fifteen thirty", "hindsight is twenty twenty",
        "In two thousand three people died", "At one point five million people watched",
        "twenty five dollar bills", "version two point one point three");
    CHECK(styled(spoken, Style::written) == spoken);
}

TEST_CASE("the clean style drops fillers and stutters, and mends what is around them", "[style]") {
    const auto [spoken, clean] = GENERATE(values<Rewrite>({
        {"Um, I I think we we should, uh, go, um.", "I think we should go."},
        {"It's it's in the in the box. Wh- what is?", "It's in the box. What is?"},
        {"Uh huh. Uh uh. Mm hmm. Uh oh, it was so so.",
         "Uh huh. Uh uh. Mm hmm. Uh oh, it was so so."},
        {"It's, uh, spelt A A R O N.", "It's spelt A A R O N."},
        {"Apples, um, pears. Uh twenty uh five.", "Apples, pears. 25."},
        {"She had had enough. I told you you were.", "She had had enough. I told you you were."},
        {"Uh-huh, the ER. Five five, very very. A N N A",
         "Uh-huh, the ER. Five five, very very. A N N A"},
    }));
    CHECK(styled(spoken, Style::clean) == clean);
}

TEST_CASE("other languages are left as they are", "[style]") {
    const std::string german = "Er kommt um ten, die die twenty one";
    CHECK(text_of(Restyler(Style::clean, {}).push(said(german, "de"), true)) == ' ' + german);
}

TEST_CASE("a replaced name goes with any ending and accents", "[style]") {
    const Restyler restyler(
        Style::verbatim,
        parse_term_lists({"Diane -> Mary, Jose -> Bob, el -> the, well -> fine"}).replacements);
    CHECK(restyled("Diane'd go, DIANE'S here and Diane’ll call José.", restyler) ==
          "Mary'd go, Mary'S here and Mary’ll call Bob.");
    CHECK(restyled("él y el, we'll do well", restyler) == "él y the, we'll do fine");
}

TEST_CASE("replacements take whole words, the longest first, and only once", "[style]") {
    const std::string list =
        "shiv on → Siobhan\r\ngit hub\t->\tGitHub; don => Dawn, a -> b, b -> c, "
        "forty two labs -> \"42, Inc\", you know -> \"\", shiv -> knife";
    CHECK(styled("Shiv on's git-hub, don't, Don. A shiv.", Style::written, list) ==
          "Siobhan's GitHub, don't, Dawn. B knife.");
    CHECK(styled("at forty two labs you know.", Style::written, list) == "at 42, Inc.");
    CHECK(styled("git. Hub", Style::written, list) == "git. Hub");
    CHECK_THROWS_AS(parse_term_lists({"a -> b, A -> c"}), UsageError);
    CHECK_THROWS_AS(parse_term_lists({"a ->"}), UsageError);
    CHECK_THROWS_AS(parse_term_lists({"Ann\nacme -> Acme, Inc\n"}), UsageError);
    CHECK(parse_term_lists({"Kubernetes; Siobhan\r\n\"Lee, Ann\",Kubernetes,"}).terms ==
          std::vector<std::string>{"Kubernetes", "Siobhan", "Lee, Ann"});
}

TEST_CASE("how the words are cut up changes nothing, and their times stay in order", "[style]") {
    const std::vector<std::string> pool = split(
        "a and at between dollars five hundred I in March million mister Lee of oh one percent "
        "point second "
        "the thirty thousand to twenty two um uh, git hub end. five, wh- what EUR",
        ' ');
    const auto seed = GENERATE(range(0U, 25U));
    std::mt19937 random(seed);
    std::string text = "so";
    for (int i = 0; i < 120; ++i) text += ' ' + pool.at(random() % pool.size());
    CAPTURE(text);
    const Restyler fresh(seed % 2 == 0 ? Style::clean : Style::written, {{"git hub", "GitHub"}});
    const std::vector<Word> whole = Restyler(fresh).push(said(text), true);
    Restyler restyler = fresh;
    std::string streamed;
    for (const Word& word : said(text)) streamed += text_of(restyler.push({word}, false));
    CHECK(streamed + text_of(restyler.push({}, true)) == text_of(whole));
    CHECK(std::ranges::adjacent_find(whole, [](const Word& a, const Word& b) {
              return a.time.end > b.time.start || a.time.length() <= 0;
          }) == whole.end());
}

TEST_CASE("a number that runs into the next segment is one word, with all its time", "[style]") {
    const std::vector<Word> words = said("in twenty twenty one we grew");
    Transcript transcript;
    for (const auto part : {std::span(words).first(2), std::span(words).subspan(2)})
        transcript.segments.push_back({{part.front().time.start, part.back().time.end},
                                       text_of(part),
                                       "en",
                                       {part.begin(), part.end()}});
    restyle(transcript, {Style::written, {}});
    CHECK(transcript.text() == "in 2021 we grew");
    CHECK(transcript.segments.at(0).words.at(1).time ==
          Interval{words[1].time.start, words[3].time.end});
    CHECK(transcript.segments.at(1).time == Interval{words[4].time.start, words[5].time.end});
}

TEST_CASE("live, a number waits in the draft until it is whole", "[style][live]") {
    std::vector<LiveEvent> events;
    std::size_t numbers = 0;
    ReplacementCheck check;
    EventWriter writer("", true, events, numbers, check, {Style::written, {}});
    const std::vector<Word> words = said("we paid twenty five dollars");
    writer.commit({words.begin(), words.begin() + 3}, "en");
    writer.draft({words[3]}, "en");
    CHECK(std::get<CommitEvent>(events.at(0)).text() == " we paid");
    CHECK(std::get<DraftEvent>(events.at(1)).text == " 25");
    writer.commit({words[3], words[4]}, "en");
    writer.end({});
    CHECK(std::get<CommitEvent>(events.at(2)).text() == " $25");
}

TEST_CASE("a term is followed in any pieces and any case", "[style]") {
    const TermTree tree({"Ann Leigh", "Ann", "Éowyn"});
    const TermTree::Node ann = tree.after(tree.after(tree.root(), " a"), "nn");
    CHECK(*tree.term_at(ann) == "Ann");
    CHECK(tree.term_at(tree.after(ann, " le")) == nullptr);
    CHECK(*tree.term_at(tree.after(ann, " leigh")) == "Ann Leigh");
    CHECK(tree.after(ann, "a").is_dead());
    CHECK(*tree.term_at(tree.after(tree.root(), TermTree::folded(" ÉOWYN"))) == "Éowyn");
}

TEST_CASE("a replacement that ends in a stop ends its sentence", "[style]") {
    CHECK(styled("In New Jersey. New Jersey? New Jersey... I use yahoo.", Style::written,
                 "New Jersey -> N.J., yahoo -> Yahoo!") == "In N.J. N.J.? N.J.... I use Yahoo!");
}

}  // namespace earful::test
