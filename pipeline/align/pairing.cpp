#include "pipeline/align/pairing.h"

#include <algorithm>
#include <array>
#include <limits>

#include "pipeline/transcript/wording.h"
#include "support/edit_distance.h"

namespace earful {
namespace {

using Spellings = std::span<const Spelling>;

constexpr std::size_t largest_block = 400'000;  // In pairs of words.
constexpr std::size_t corner = 100;
constexpr std::size_t most_joined = 3;
constexpr std::size_t longest_number = 10;
constexpr std::size_t longest_compared = 60;  // In bytes.

// Two unrelated words cost about 1.1. So a few of them in a sentence are taken to be misheard, and
// a whole sentence of them is not.
constexpr float cost_of_unlikeness = 1.3F;
constexpr float cost_of_joining = 0.2F;
constexpr float cost_of_skipping = 0.3F;
constexpr float cost_of_filler = 0.1F;
constexpr float cost_of_number = 0.3F;
/// At either end of a run that is skipped.
float cost_of_edge(Spellings words, std::size_t at) {
    return at == words.size() || words[at].starts_sentence ? 0.3F : 0.8F;
}

bool has_figures(const Spelling& word) {
    return word.form.find_first_of("0123456789") != std::string::npos;
}

std::string letters_of(Spellings words) {
    std::string letters;
    for (const Spelling& word : words) letters += word.form;
    return letters;
}

float unlikeness(const std::string& a, const std::string& b) {
    if (a == b) return 0;
    const std::size_t longer = std::max(a.size(), b.size());
    if (longer > longest_compared) return 1;
    EditDistance distance(a);
    distance.append(b);
    return static_cast<float>(distance.edits()) / static_cast<float>(longer);
}

/// The cheapest way through a stretch of both texts.
class PairingTable {
public:
    PairingTable(Spellings written, Spellings heard, Match from, Match to)
        : sides_{written, heard},
          from_(from),
          size_{to.before - from.before, to.after - from.after},
          cells_((size_.before + 1) * (size_.after + 1)) {
        for (std::size_t i = 0; i < size_.before; ++i)
            numbers_[0].push_back(is_part_of_number(written[from.before + i]));
        for (std::size_t j = 0; j < size_.after; ++j) {
            numbers_[1].push_back(is_part_of_number(heard[from.after + j]));
            fillers_.push_back(is_filler(heard[from.after + j].form));
        }
        cell({0, 0})[paired].cost = 0;
        for (std::size_t i = 0; i <= size_.before; ++i) {
            for (std::size_t j = 0; j <= size_.after; ++j) leave({i, j});
        }
    }

    void append_to(std::vector<Pairing>& pairings) {
        const auto first = std::ssize(pairings);
        for (Step step{0, size_, paired}; step.from.before + step.from.after > 0;) {
            const Step earlier = cell(step.from)[step.state];
            if (earlier.from.before < step.from.before && earlier.from.after < step.from.after)
                pairings.push_back({placed(earlier.from), placed(step.from)});
            step = earlier;
        }
        std::reverse(pairings.begin() + first, pairings.end());
    }

private:
    enum State : std::uint8_t { skips_written, skips_heard, paired };
    struct Step {
        float cost = std::numeric_limits<float>::infinity();
        Match from{};
        State state = paired;
    };

    static bool is_part_of_number(const Spelling& word) {
        return has_figures(word) || is_number_word(word.form) || word.form == "and" ||
               word.form == "oh";
    }

    std::array<Step, 3>& cell(Match at) { return cells_[at.before * (size_.after + 1) + at.after]; }
    Match placed(Match at) const { return {from_.before + at.before, from_.after + at.after}; }

    void offer(Match from, State state, Match to, State next, float cost) {
        const float total = cell(from)[state].cost + cost;
        if (total < cell(to)[next].cost) cell(to)[next] = {total, from, state};
    }

    void leave(Match at) {
        const std::array edges{cost_of_edge(sides_[0], placed(at).before),
                               cost_of_edge(sides_[1], placed(at).after)};
        for (const State side : {skips_written, skips_heard})
            offer(at, side, at, paired, edges.at(side));
        if (at.before < size_.before) {
            const Match next{at.before + 1, at.after};
            offer(at, paired, next, skips_written, edges[0] + cost_of_skipping);
            offer(at, skips_written, next, skips_written, cost_of_skipping);
        }
        if (at.after < size_.after) {
            const Match next{at.before, at.after + 1};
            offer(at, paired, next, skips_heard, edges[1] + cost_of_skipping);
            offer(at, skips_heard, next, skips_heard, cost_of_skipping);
            if (fillers_[at.after]) offer(at, paired, next, paired, cost_of_filler);
        }
        if (at.before == size_.before || at.after == size_.after) return;
        offer_groups(at, 0);
        offer_groups(at, 1);
    }

    /// One word against one or more on the other side, which is that one.
    void offer_groups(Match at, std::size_t side) {
        const std::array own{at.before, at.after};
        const std::array whole{placed(at).before, placed(at).after};
        const std::size_t room = (side == 0 ? size_.before : size_.after) - own.at(side);
        const Spelling& one = sides_.at(1 - side)[whole.at(1 - side)];
        bool is_number = has_figures(one);
        for (std::size_t count = 1; count <= std::min(room, longest_number); ++count) {
            is_number = is_number && numbers_.at(side)[own.at(side) + count - 1];
            if (!is_number && count > most_joined) return;
            const auto more = static_cast<float>(count - 1);
            const float unlike =
                unlikeness(one.form, letters_of(sides_.at(side).subspan(whole.at(side), count)));
            const float cost =
                cost_of_unlikeness * unlike * (1 + more / 2) + cost_of_joining * more;
            offer(at, paired,
                  {at.before + (side == 0 ? count : 1), at.after + (side == 1 ? count : 1)}, paired,
                  is_number ? std::min(cost, cost_of_number + 0.05F * more) : cost);
        }
    }

    std::array<Spellings, 2> sides_;
    Match from_;
    Match size_;
    std::vector<std::array<Step, 3>> cells_;  ///< By State, each with the step that led there.
    std::array<std::vector<bool>, 2> numbers_;
    std::vector<bool> fillers_;  ///< Of the heard words.
};

/// Each word with its two neighbours, for all but the first and the last.
std::vector<std::string> triples_of(Spellings words) {
    std::vector<std::string> triples;
    for (std::size_t i = 0; i + 3 <= words.size(); ++i)
        triples.push_back(letters_of(words.subspan(i, 3)));
    return triples;
}

/// The middles of five words that both sides have.
std::vector<Match> sure_matches(Spellings written, Spellings heard) {
    const std::vector<Match> all = common_subsequence(triples_of(written), triples_of(heard));
    std::vector<Match> sure;
    for (std::size_t i = 1; i + 1 < all.size(); ++i) {
        if (all[i + 1].before - all[i - 1].before == 2 && all[i + 1].after - all[i - 1].after == 2)
            sure.push_back({all[i].before + 1, all[i].after + 1});
    }
    return sure;
}

void pair_between(Spellings written, Spellings heard, Match from, Match to,
                  std::vector<Pairing>& pairings) {
    const Match size{to.before - from.before, to.after - from.after};
    if (size.before == 0 || size.after == 0) return;
    if (size.before * size.after <= largest_block)
        return PairingTable(written, heard, from, to).append_to(pairings);
    // So long a stretch without a sure match is different speech, but for what adjoins one.
    const bool has_head = from.before > 0;
    const bool has_tail = to.before < written.size();
    const std::size_t ends = has_head && has_tail ? 2 : 1;
    const Match reach{std::min(corner, size.before / ends), std::min(corner, size.after / ends)};
    if (has_head)
        pair_between(written, heard, from, {from.before + reach.before, from.after + reach.after},
                     pairings);
    if (has_tail)
        pair_between(written, heard, {to.before - reach.before, to.after - reach.after}, to,
                     pairings);
}

}  // namespace

std::vector<Pairing> pair_words(Spellings written, Spellings heard) {
    std::vector<Pairing> pairings;
    Match from;
    for (const Match sure : sure_matches(written, heard)) {
        pair_between(written, heard, from, sure, pairings);
        from = {sure.before + 1, sure.after + 1};
        pairings.push_back({sure, from});
    }
    pair_between(written, heard, from, {written.size(), heard.size()}, pairings);
    return pairings;
}

}  // namespace earful
