#include "pipeline/transcript/spread_words.h"

#include <algorithm>
#include <utility>

#include "support/text.h"

namespace earful {
namespace {

/// The time of a place in the words' text, counted in bytes that are not spaces.
class Ruler {
public:
    explicit Ruler(std::span<const Word> words)
        : words_(words), letters_(letters_in(words.front().text)) {}

    /// Places must not go back.
    Samples time_at(Samples place, bool is_end) {
        while (words_.size() > 1 && place - before_ >= letters_ + (is_end ? 1 : 0)) {
            words_ = words_.subspan(1);
            before_ += std::exchange(letters_, letters_in(words_.front().text));
        }
        const Word& word = words_.front();
        return word.time.start +
               word.time.length() * (place - before_) / std::max<Samples>(1, letters_);
    }

    /// Of the word in which the last place lay.
    float probability() const { return words_.front().probability; }

    static Samples letters_in(std::string_view text) {
        return std::ssize(text) - std::ranges::count(text, ' ');
    }

private:
    std::span<const Word> words_;
    Samples letters_;  ///< In the first of those, which may be a whole segment.
    Samples before_ = 0;
};

}  // namespace

std::vector<Word> spread_words(std::string_view text, Interval time, std::span<const Word> timed) {
    const Word whole{std::string(text), time, 1, {}};
    const bool are_its_own = !timed.empty() && trim(text_of(timed)) == trim(text);
    Ruler ruler(are_its_own ? timed : std::span(&whole, 1));
    std::vector<Word> words;
    Samples place = 0;
    for (const std::string_view piece : split_into_words(text)) {
        const Samples start = ruler.time_at(place, false);
        place += Ruler::letters_in(piece);
        const Samples end = std::max(start, ruler.time_at(place, true));
        words.push_back({std::string(piece), {start, end}, ruler.probability(), {}});
    }
    return words;
}

}  // namespace earful
