#include "support/alphabet.h"

#include <map>

#include "support/pattern.h"
#include "support/text.h"

namespace earful {
namespace {

struct Alphabet {
    explicit Alphabet(const std::string& letters)
        : is_latin(letters.starts_with("a-z")), foreign("(?i)[^\\P{L}" + letters + ']') {}

    bool is_latin;
    Pattern foreign;
};

const Alphabet* alphabet_of(const std::string& language) {
    static const std::map<std::string, Alphabet> alphabets = [] {
        std::map<std::string, Alphabet> all;
        for (const std::string& entry :
             split("bg=а-ъьюяѝ cs=a-záčďéěíňóřšťúůýž da=a-zæøåé de=a-zäöüß el=\\p{Greek} en=a-z "
                   "es=a-záéíñóúü et=a-zäöõüšž fi=a-zäöå fr=a-zàâæçéèêëîïôœùûüÿ hr=a-zčćđšž "
                   "hu=a-záéíóöőúüű it=a-zàèéìòù lt=a-ząčęėįšųūž lv=a-zāčēģīķļņšūž "
                   "mt=a-zċġħżàèìòù nl=a-zéëïèö pl=a-ząćęłńóśźż pt=a-záàâãçéêíóôõú "
                   "ro=a-zăâîșțşţ ru=а-яё sk=a-záäčďéíĺľňóôŕšťúýž sl=a-zčšž sv=a-zåäöé "
                   "uk=а-щьюяґєіїʼ",
                   ' '))
            all.try_emplace(entry.substr(0, 2), entry.substr(3));
        return all;
    }();
    const auto found = alphabets.find(language);
    return found == alphabets.end() ? nullptr : &found->second;
}

bool is_latin(std::string_view text) {
    static const Pattern other(R"([^\P{L}\p{Latin}ʼ])");
    return !other.is_in(text);
}

}  // namespace

bool has_only_letters_of(std::string_view text, const std::string& language) {
    const Alphabet* alphabet = alphabet_of(language);
    return alphabet == nullptr || !alphabet->foreign.is_in(text);
}

bool is_in_script_of(std::string_view text, const std::string& language) {
    const Alphabet* alphabet = alphabet_of(language);
    return alphabet != nullptr && alphabet->is_latin ? is_latin(text)
                                                     : has_only_letters_of(text, language);
}

bool is_written_as(std::string_view text, const std::string& language) {
    const auto words = split_into_words(text);
    std::size_t borrowed = 0;
    for (const std::string_view word : words) {
        if (is_in_script_of(word, language)) continue;
        if (!is_latin(word)) return false;
        ++borrowed;
    }
    return borrowed == 0 || 2 * borrowed < words.size();
}

}  // namespace earful
