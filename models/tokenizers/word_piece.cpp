#include "models/tokenizers/word_piece.h"

#include "models/checkpoint/tensor.h"
#include "support/pattern.h"
#include "support/text.h"

namespace earful {
namespace {

constexpr std::size_t longest_word = 100;  ///< In characters.

const Pattern& word_pattern() {
    static const Pattern pattern = [] {
        const std::string alone =
            R"(\p{P}!-/:-@\[-`{-~\x{3400}-\x{4DBF}\x{4E00}-\x{9FFF}\x{F900}-\x{FAFF}\x{20000}-\x{2A6DF})"
            R"(\x{2A700}-\x{2B81F}\x{2B920}-\x{2CEAF}\x{2F800}-\x{2FA1F})";
        return Pattern('[' + alone + R"(]|[^\t\n\r\p{Z})" + alone + "]++");
    }();
    return pattern;
}

/// Invisible characters are dropped, and do not part a word.
std::vector<TextSpan> characters_in(std::string_view text, TextSpan word) {
    static const Pattern visible(R"([^\p{Cc}\p{Cf}\p{Co}\x{FFFD}])");
    std::vector<TextSpan> characters = visible.find_all(word.in(text));
    for (TextSpan& one : characters) one = {word.from + one.from, word.from + one.to};
    return characters;
}

}  // namespace

WordPiece::WordPiece(std::string_view vocabulary, const std::string& file) {
    while (!vocabulary.empty()) {
        const std::string_view line = vocabulary.substr(0, vocabulary.find('\n'));
        tokens_[std::string(trim(line))] = size_++;
        vocabulary.remove_prefix(std::min(vocabulary.size(), line.size() + 1));
    }
    const auto special = [&](const std::string& name) {
        if (!tokens_.contains(name)) fail_damaged(file, "has no " + name);
        return tokens_.at(name);
    };
    opening_ = special("[CLS]");
    separator_ = special("[SEP]");
    unknown_ = special("[UNK]");
}

std::vector<WordPiece::Piece> WordPiece::encode(std::string_view text) const {
    std::vector<Piece> pieces;
    for (const TextSpan word : word_pattern().find_all(text)) encode_word(text, word, pieces);
    return pieces;
}

void WordPiece::encode_word(std::string_view text, TextSpan word,
                            std::vector<Piece>& pieces) const {
    const std::vector<TextSpan> characters = characters_in(text, word);
    if (characters.empty()) return;
    word = {characters.front().from, characters.back().to};
    const std::size_t before = pieces.size();
    std::size_t done = 0;
    while (done < characters.size() && characters.size() <= longest_word) {
        std::string key = done > 0 ? "##" : "";
        Piece longest;
        std::size_t end = done;
        for (std::size_t last = done; last < characters.size(); ++last) {
            const auto found = tokens_.find(key += characters[last].in(text));
            if (found == tokens_.end()) continue;
            longest = {found->second, {characters[done].from, characters[last].to}, word};
            end = last + 1;
        }
        if (end == done) break;
        pieces.push_back(longest);
        done = end;
    }
    if (done == characters.size()) return;
    pieces.resize(before);
    pieces.push_back({unknown_, word, word});
}

}  // namespace earful
