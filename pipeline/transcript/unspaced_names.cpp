#include "pipeline/transcript/unspaced_names.h"

#include <algorithm>
#include <map>
#include <memory>
#include <set>
#include <span>

#include "support/pattern.h"
#include "support/text.h"

namespace earful {
namespace {

constexpr std::size_t shortest_unspaced_name = 2;  // In code points.
constexpr std::size_t longest_unspaced_name = 12;

/// Two letters side by side. An empty one is the edge of their run.
using LetterPair = std::pair<std::string_view, std::string_view>;
using Letters = std::span<const std::string_view>;

/// The pair that ends with the letter at `index`, which may be one past the last.
LetterPair pair_at(Letters letters, std::size_t index) {
    return {index > 0 ? letters[index - 1] : "", index < letters.size() ? letters[index] : ""};
}

std::string_view stretch_of(Letters letters) {
    return {std::to_address(letters.front().begin()), std::to_address(letters.back().end())};
}

bool has_a_names_length(Letters letters) {
    return letters.size() >= shortest_unspaced_name && letters.size() <= longest_unspaced_name;
}

bool stands_alone(TextSpan run, std::string_view text) {
    return (run.from == 0 || text[run.from - 1] == ' ') &&
           (run.to == text.size() || text[run.to] == ' ' || text[run.to] == ',');
}

/// How often each pair is in the earlier text and in the later.
class PairCounts {
public:
    PairCounts(std::string_view before, std::string_view after) {
        count(before, &Counts::before);
        count(after, &Counts::after);
    }

    /// These take letters of the earlier text.
    bool is_rarer(const LetterPair& pair) const {
        const Counts& counts = counts_.at(pair);
        return counts.after < counts.before;
    }

    bool is_gone(Letters letters) const {
        return std::ranges::adjacent_find(letters, [&](auto first, auto second) {
                   return counts_.at({first, second}).after == 0;
               }) != letters.end();
    }

private:
    struct Counts {
        std::size_t before = 0;
        std::size_t after = 0;
    };

    void count(std::string_view text, std::size_t Counts::*side) {
        for (const TextSpan run : unspaced_runs(text)) {
            const std::vector<std::string_view> letters = characters_of(run.in(text));
            for (std::size_t index = 0; index <= letters.size(); ++index)
                ++(counts_[pair_at(letters, index)].*side);
        }
    }

    std::map<LetterPair, Counts> counts_;
};

/// The stretches of a run whose letters have each lost both their neighbours somewhere.
std::vector<Letters> changed_stretches(Letters letters, const PairCounts& counts) {
    std::vector<Letters> stretches;
    std::size_t first = 0;
    for (std::size_t index = 0; index <= letters.size(); ++index) {
        if (index < letters.size() && counts.is_rarer(pair_at(letters, index)) &&
            counts.is_rarer(pair_at(letters, index + 1)))
            continue;
        const Letters stretch = letters.first(index).subspan(first);
        if (has_a_names_length(stretch)) stretches.push_back(stretch);
        first = index + 1;
    }
    return stretches;
}

}  // namespace

std::vector<TextSpan> unspaced_runs(std::string_view text) {
    static const Pattern run(
        R"((?=\p{L})[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}](?:(?=[\p{L}\p{M}])[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{M}ー]){0,1000}+)");
    return run.find_all(text);
}

void for_each_unspaced_name(std::string_view text, const std::function<void(TextSpan)>& visit) {
    for (const TextSpan run : unspaced_runs(text)) {
        const std::vector<std::string_view> letters = characters_of(run.in(text));
        std::size_t from = run.from;
        for (Letters rest = letters; !rest.empty(); rest = rest.subspan(1)) {
            for (std::size_t length = shortest_unspaced_name;
                 length <= std::min(rest.size(), longest_unspaced_name); ++length)
                visit({from, from + stretch_of(rest.first(length)).size()});
            from += rest.front().size();
        }
    }
}

UnspacedChanges unspaced_changes(std::string_view before, std::string_view after) {
    const std::vector<TextSpan> runs = unspaced_runs(before);
    if (runs.empty() || before == after) return {};
    const PairCounts counts(before, after);
    std::set<std::string_view> gone;
    std::set<std::string_view> rarer;
    for (const TextSpan run : runs) {
        const std::vector<std::string_view> letters = characters_of(run.in(before));
        if (stands_alone(run, before) && has_a_names_length(letters) && counts.is_gone(letters))
            gone.insert(run.in(before));
        for (const Letters stretch : changed_stretches(letters, counts)) {
            if (counts.is_gone(stretch)) gone.insert(stretch_of(stretch));
            if (stretch.size() < letters.size()) rarer.insert(stretch_of(stretch));
        }
    }
    return {{gone.begin(), gone.end()}, {rarer.begin(), rarer.end()}};
}

}  // namespace earful
