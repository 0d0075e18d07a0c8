#include "support/text.h"

#include <random>

#include "helpers/catch.h"
#include "helpers/data.h"
#include "models/layers/text_windows.h"
#include "models/text/gliner/deberta.h"
#include "pipeline/text/contacts.h"
#include "pipeline/text/passages.h"
#include "pipeline/text/redaction.h"
#include "support/json_depth.h"

namespace earful::test {
namespace {

std::string redacted(const std::string& text, const std::vector<std::string>& terms = {},
                     const std::string& person = "") {
    const Document document(text, "");
    std::vector<Entity> found;
    if (!person.empty()) found.push_back({{text.find(person), text.find(person) + person.size()}});
    return redacted_text(document, marks_for(document, {{{"person"}}, terms}, found),
                         {0, text.size()});
}

}  // namespace

TEST_CASE("a name that a model found in part goes whole", "[text]") {
    CHECK(redacted("Ask Min-jun, or jun.", {}, "Min") == "Ask [PERSON], or [PERSON].");
    CHECK(redacted("Ask Ms d'Souza's son.", {}, "Souza") == "Ask Ms [PERSON]'s son.");
    CHECK(redacted("Ann'll come - soon.", {}, "Ann") == "[PERSON]'ll come - soon.");
}

TEST_CASE("a name goes where it is joined to an initial or to its own parts", "[text]") {
    const auto [name, joined] =
        GENERATE(table<std::string, std::string>({{"Diane Miller", "dmiller"},
                                                  {"Diane Miller", "dianem"},
                                                  {"Diane Miller", "millerd"},
                                                  {"Miller", "dmiller"},
                                                  {"Jean-Luc Picard", "jlpicard"},
                                                  {"Tom Fox", "tfox"},
                                                  {"Li Wu", "wuli"},
                                                  {"Jan van der Berg", "vanderberg"}}));
    CHECK(redacted(name + " is " + joined + "42.", {}, name) == "[PERSON] is [PERSON]42.");
}

TEST_CASE("ordinary words that look like a name and an initial stay", "[text]") {
    CHECK(redacted("Tom Adams, give Tom a tomato.", {}, "Tom Adams") ==
          "[PERSON], give [PERSON] a tomato.");
    CHECK(redacted("Rose Baker has prose and a bakery.", {}, "Rose Baker") ==
          "[PERSON] has prose and a bakery.");
}

TEST_CASE("contacts are found as they are written and as they are spoken", "[text]") {
    const auto [text, expected] = GENERATE(table<std::string, std::string>(
        {{"Call +44 (0)20 7946-0018, please.", "Call [PHONE], please."},
         {"It's 555.0123.", "It's [PHONE]."},
         {"five five five, uh, oh one two three is mine", "[PHONE] is mine"},
         {"Dial double five five 01 twenty-three now", "Dial [PHONE] now"},
         {"Write to zoë.smith+x@mail.example.org.", "Write to [EMAIL]."},
         {"It is john dot smith at gmail dot com, yes.", "It is [EMAIL], yes."},
         {"Mine is John Smith at hot mail.co.uk too", "Mine is [EMAIL] too"},
         {"It is john dot smith eighty five at gmail dot com.", "It is [EMAIL]."},
         {"It is john. Smith, um, at, uh, Gmail. Com.", "It is [EMAIL]."},
         {"It is jsmith. At gmail, I think.", "It is [EMAIL], I think."},
         {"It is sam at blue sky media dot tech.", "It is [EMAIL]."},
         {"It's 415, then 555, you know, 0132.", "It's [PHONE]."},
         {"It's 415 555, sorry, 0132, or 1-800-FLOWERS.", "It's [PHONE], or [PHONE]."},
         {"ann [at] example [dot] org, bo(at)example.org", "[EMAIL], [EMAIL]"},
         {"That's j o h n 4 2 at example dot org.", "That's [EMAIL]."}}));
    CHECK(redacted(text) == expected);
}

TEST_CASE("amounts, dates and ordinary speech are not contacts", "[text]") {
    const std::string text =
        GENERATE("We made 64,000,000.50 euros.", "In 2020, 2021 and on 2022-03-04.",
                 "One or two, maybe three.", "I was at home. It rained.", "Call 911 at 10.30.",
                 "So at this point it hurts.", "I get cramps at my period so I rest.",
                 "I worked at a dot com.", "The slides are available at investors.acme.com.",
                 "Up 10.5, 11.2, 12.7 percent.", "It was in 2019. 2020 was worse.",
                 "On March 15, 2024, 30 came.", "From 250,000, 300,000 to $12500000.");
    CHECK(redacted(text) == text);
}

TEST_CASE("every mention of a name goes", "[text]") {
    CHECK(redacted("Dr Will O'Neil will see you. o'neil's car, the ONeils, Will. Dr Who", {},
                   "Dr Will O'Neil") ==
          "[PERSON] will see you. [PERSON]'s car, the [PERSON], [PERSON]. Dr Who");
    CHECK(redacted("COVID 19, covid-19 and discovid19; 東京都", {"Covid-19", "東京"}) ==
          "[REDACTED], [REDACTED] and discovid19; [REDACTED]都");
    CHECK(redacted("a%20Novak%20b, novak99, Mueller, Möller, AT and T",
                   {"Novak", "Müller", "Moeller", "AT&T"}) ==
          "a%20[REDACTED]%20b, [REDACTED]99, [REDACTED], [REDACTED], [REDACTED]");
    CHECK(redacted(R"(and\ndiane,\hdiane C:\nancy\notes)", {"Diane", "Nancy"}) ==
          R"(and\n[REDACTED],\h[REDACTED] C:\[REDACTED]\notes)");
    CHECK(
        redacted("JosÃ©, MÃ¼ller, StrauÃŸ, Ã\u0081lvaro", {"José", "Müller", "Strauß", "Álvaro"}) ==
        "[REDACTED]©, [REDACTED], [REDACTED], [REDACTED]");
    CHECK(redacted("Joneses, companies, Jamie", {"Jones", "company", "Jamy"}) ==
          "[REDACTED], [REDACTED], Jamie");
    CHECK(redacted("Zoe\u0308, Zoe or 김민수", {"Zoë", "김민수"}) ==
          "[REDACTED], [REDACTED] or [REDACTED]");
}

TEST_CASE("neither markup nor a speaker's tag hides a name", "[text]") {
    Observer silent;
    const Document document = parse_document(
        "WEBVTT\n\n00:01.000 --> 00:02.000\n<v Sarah Jones>Ren&eacute;e, O&#x2019;Neil, "
        "Jos&#233;<br>and\\Nsarah &odd;\n",
        "a.vtt", silent);
    CHECK(document.text() == "Renée, O’Neil, José and sarah &odd;");
    const auto marks = marks_for(document, {{{"person"}}, terms_in("Renee;O'Neil\tJosé")}, {});
    CHECK(marks.size() == 4);
    CHECK(gives_away("Jones", document, {}, {}));
}

TEST_CASE("a role or a room that speaks is not a name", "[text]") {
    Transcript transcript;
    for (const char* speaker : {"Lee, Ann (Guest)", "Conference Room 2", "Interviewer"})
        transcript.segments.push_back({{}, " Ann, our guest, left the room.", "", {}, speaker});
    const Document document(transcript, "");
    const auto marks = marks_for(document, {{{"person"}}}, {});
    CHECK(redacted_text(document, marks, document.span_of_segment(0)) ==
          "[PERSON], our guest, left the room.");
    CHECK_FALSE(gives_away("guest room", document, {}, {}));
}

TEST_CASE("a redacted transcript's words spell its text, and hold no term", "[text]") {
    const std::vector<std::string> pieces{" Ann", " Lee", "'s",   " met", ",",
                                          " 東",  "京",   " 555", " 0123"};
    std::mt19937 random(GENERATE(range(0U, 200U)));
    Transcript transcript;
    for (Samples time = 0; transcript.segments.size() < 3;) {
        Transcript::Segment& segment =
            transcript.segments.emplace_back(Transcript::Segment{{time, time}, "", "en", {}});
        for (auto count = 1 + random() % 5; count > 0; --count, time += 100) {
            segment.words.push_back(
                {pieces[random() % pieces.size()], {time, time + 100}, 0.5F, {}});
            segment.text += segment.words.back().text;
        }
        segment.time.end = time;
    }
    const Document document(transcript, "");
    CAPTURE(document.text());
    const Transcript result =
        redacted_transcript(document, marks_for(document, {{}, {"Ann Lee", "東京"}}, {}), "");
    for (const Transcript::Segment& segment : result.segments) {
        CHECK(text_of(segment.words) == segment.text);
        CHECK(segment.words.back().time.end == segment.time.end);
    }
    CHECK(result.text().find("Ann Lee") == std::string::npos);
    CHECK(result.text().find("東京") == std::string::npos);
}

TEST_CASE("windows find each entity once, wherever it lies", "[text]") {
    Compute compute(Precision::f32, 2);
    const auto count = GENERATE(as<std::size_t>{}, 0, 1, 59, 60, 61, 500);
    std::vector<TokenisedWord> words;
    words.reserve(count);
    for (std::size_t index = 0; index < count; ++index)
        words.push_back({{2 * index, 2 * index + 1}, {static_cast<Token>(index)}});
    // Three words in a row are one entity, and a window's edge cuts it short.
    const auto found =
        find_in_windows(words, {60, 99}, compute, Cancellation::never(), [](auto window) {
            Entities own;
            for (const TokenisedWord& word : window) {
                if (word.tokens[0] % 3 == 0 || own.entities.empty())
                    own.entities.push_back({word.span, 0, 1});
                own.entities.back().span.to = word.span.to;
            }
            return own;
        });
    REQUIRE(found.entities.size() == (count + 2) / 3);
    for (std::size_t index = 0; index < count / 3; ++index)
        CHECK(found.entities[index].span == TextSpan{6 * index, 6 * index + 5});
}

TEST_CASE("only brackets outside strings nest", "[text]") {
    CHECK_FALSE(is_nested_too_deeply(std::string(32, '[') + "]{}"));
    CHECK(is_nested_too_deeply(R"({"\\":)" + std::string(32, '[')));
    CHECK_FALSE(is_nested_too_deeply(R"({"\")" + std::string(99, '[')));
}

TEST_CASE("far distances share DeBERTa's buckets", "[text]") {
    const auto rows = gliner::distance_rows(512, 256, 512);
    for (const auto& [distance, bucket] : {std::pair{128U, 128U},
                                           {129U, 129U},
                                           {200U, 169U},
                                           {256U, 192U},
                                           {400U, 233U},
                                           {511U, 255U}}) {
        CHECK(rows[511 + distance] == 256 + bucket);
        CHECK(rows[511 - distance] == 256 - bucket);
    }
}

TEST_CASE("the passage with the question's rare words comes first", "[text]") {
    std::string filler;
    for (int count = 0; count < 2000; ++count) filler += "The patient said that all was well. ";
    const std::array documents{Document(filler, "a"),
                               Document(filler + "She hiked in Wales. " + filler, "b")};
    const auto passages = best_passages(documents, "Where was the patient hiking?");
    CHECK(passages.size() < 15);
    REQUIRE(passages.front().document == 1);
    CHECK(passages.front().span.in(documents[1].text()).find("Wales") != std::string::npos);
}

}  // namespace earful::test
