#include "pipeline/transcript/written_language.h"

#include <algorithm>
#include <array>
#include <map>
#include <utility>
#include <vector>

#include "support/alphabet.h"
#include "support/pattern.h"
#include "support/text.h"

namespace earful {
namespace {

struct Marks {
    std::string_view code;
    std::string_view letters;  ///< Those that few others have.
    std::string_view words;
};

constexpr std::array<Marks, 25> languages{{
    {"bg", "ъ", "и на да се е в за не от с че са по това ще като но със може има към беше"},
    {"cs", "ěřů", "a se na je že v to s z do o pro ale jako jsem by není jsou nebo byl který také"},
    {"da", "æø",
     "og i at det er en til af på ikke med for som har jeg der den kan var et blev hvad"},
    {"de", "ßüä",
     "der die das und ist nicht ich zu den ein eine mit sie es von auf für sich im auch wir dem"},
    {"el", "αεηιο", "και το να της η του την με που για δεν είναι"},
    {"en", "",
     "the and of to a in is that it you i was for with this he have not be are on we what yes "
     "hello"},
    {"es", "ñ",
     "de la que el en y los se del las un por con no una es para lo su al como pero más muy"},
    {"et", "õ", "ja on ei et see kui oli ta ma aga mis ka või oma siis ning nii seda ole kas"},
    {"fi", "äö",
     "ja on ei että se oli hän mutta kun niin ole tai myös joka kuin ovat tämä mitä olen voi"},
    {"fr", "èêçœ",
     "de la le et les des est un une que en du pas il je pour dans qui ce vous au sur cest nous"},
    {"hr", "ćđ", "je i u se da na su za od ne s što to koji ili nije ali kao bi će biti sam"},
    {"hu", "őű", "a az és hogy nem is egy van meg ez de csak volt már vagy még el ha mint nincs"},
    {"it", "òìè",
     "di che il e la è un non per in una del si con sono le della ma da più anche questo gli"},
    {"lt", "ėįųū", "ir yra kad į su tai iš bet kaip buvo ar o aš jis apie nėra taip arba"},
    {"lv", "āēīķļņ", "un ir ka ar no uz par nav kas bet lai vai es to arī tas bija kā"},
    {"mt", "ħġċ", "u li ta tal fil ma huwa minn biex jew dan għal kien fuq hija din"},
    {"nl", "",
     "de het een van en is dat niet ik te in op je zijn voor met die maar er ook wordt naar"},
    {"pl", "łśńźęą", "i w nie się na z to że do jest jak ale co o tak po dla czy od przez"},
    {"pt", "ãõç",
     "de que o a e não do da em um uma para é com os no na se por mais as você dos foi"},
    {"ro", "ășțî", "de și în la a nu este cu că un o pe să se din pentru care mai sunt fost"},
    {"ru", "ыэё", "и в не на что я с он это как а по но к из у за для то был или его"},
    {"sk", "ľôĺ", "a sa na je že v to s z do o pre ale ako som by nie sú alebo bol ktorý aj"},
    {"sl", "", "je in v se da na za so z ki ne pa ni to bi ali tudi kot sem lahko bo iz"},
    {"sv", "åäö", "och i att det är en som på av inte för med till har jag den kan var ett om"},
    {"uk", "іїє", "і в не на що я з у це як а та до для але від він було або його"},
}};

/// For each word, and each letter, the languages that it speaks for.
struct Index {
    std::multimap<std::string, std::size_t, std::less<>> words;
    std::multimap<std::string, std::size_t, std::less<>> letters;
};

const Index& index() {
    static const Index built = [] {
        Index all;
        for (std::size_t i = 0; i < languages.size(); ++i) {
            for (const std::string& word : split(languages.at(i).words, ' '))
                all.words.emplace(word, i);
            for (const std::string_view letter : characters_of(languages.at(i).letters))
                all.letters.emplace(letter, i);
        }
        return all;
    }();
    return built;
}

/// How many words speak for each language.
std::array<int, languages.size()> marks_in(std::string_view text) {
    std::array<int, languages.size()> scores{};
    for (const std::string_view piece : split_into_words(text)) {
        std::array<bool, languages.size()> fits{};
        const auto note = [&](const auto& table, std::string_view key) {
            for (auto [at, end] = table.equal_range(key); at != end; ++at)
                fits.at(at->second) = true;
        };
        const std::string word = spoken_form(piece);
        note(index().words, word);
        for (const std::string_view letter : characters_of(word)) note(index().letters, letter);
        for (std::size_t i = 0; i < scores.size(); ++i) scores.at(i) += fits.at(i) ? 1 : 0;
    }
    return scores;
}

/// The code of the language that most words speak for, and by how many it leads.
std::pair<std::string_view, int> leader_in(std::string_view text) {
    std::array scores = marks_in(text);
    const auto best = static_cast<std::size_t>(std::ranges::max_element(scores) - scores.begin());
    const int highest = std::exchange(scores.at(best), 0);
    return {languages.at(best).code, highest - std::ranges::max(scores)};
}

}  // namespace

std::map<std::string, int> written_evidence(std::string_view text) {
    const std::array scores = marks_in(text);
    std::map<std::string, int> evidence;
    for (std::size_t i = 0; i < scores.size(); ++i) {
        const std::string code(languages.at(i).code);
        evidence[code] = scores.at(i);
        for (const std::string_view word : split_into_words(text))
            evidence[code] -= has_only_letters_of(word, code) ? 0 : 1;
    }
    return evidence;
}

std::string written_language(std::string_view text, int margin) {
    const auto [code, lead] = leader_in(text);
    return std::string(lead >= margin ? code : "");
}

std::size_t count_english_words(std::string_view text) {
    static const Pattern word(
        R"((?i)\b(?:the|and|with|that|this|which|who|from|they|their|you|what|it's|(?-i:of) the)\b)");
    return word.find_all(text).size();
}

bool is_plainly_english(std::string_view text) {
    // The commonest words of English are words of other languages too, so a short sentence may need
    // these to tell.
    static const Pattern rarer(
        R"((?i)\b(?:your|why|how|when|where|about|she|them|there|his|were|been|would|could|should)"
        R"(|because|never|know|\p{L}+n't|(?!(?:that|this|which|who|they|you|what)')\p{L}+'(?:ll|ve|re)|I'm)\b)");
    const auto [code, lead] = leader_in(text);
    return code == "en" &&
           (lead > 1 || (lead == 1 && count_english_words(text) + rarer.find_all(text).size() > 1));
}

void fill_in_languages(Transcript& transcript) {
    const auto is_unnamed = [](const auto& segment) { return segment.language.empty(); };
    if (std::ranges::none_of(transcript.segments, is_unnamed)) return;
    const std::string usual = written_language(transcript.text(), 1);
    for (Transcript::Segment& segment : transcript.segments) {
        if (is_unnamed(segment)) segment.language = written_language(segment.text, 2);
        if (is_unnamed(segment)) segment.language = usual;
    }
}

}  // namespace earful
