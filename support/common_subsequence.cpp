#include "support/common_subsequence.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>
#include <unordered_map>

namespace earful {
namespace {

constexpr std::size_t largest_table = 1U << 16U;

using Items = std::span<const std::string>;

/// Of adding or removing it. At a tie, a line's end moves sooner than a word does.
std::uint32_t cost_of(const std::string& item) {
    return item == "\n" ? 9 : 10;
}

std::uint32_t cost_of_pairing(const std::string& before, const std::string& after) {
    if (before == after) return 0;
    return before == "\n" || after == "\n" ? 20 : 11;
}

std::vector<Match> by_table(Items before, Items after) {
    const std::size_t width = after.size() + 1;
    std::vector<std::uint32_t> least((before.size() + 1) * width);  // From each place on.
    const auto at = [&](std::size_t i, std::size_t j) -> auto& {
        return least[i * width + j];
    };
    const auto paired = [&](std::size_t i, std::size_t j) {
        return at(i + 1, j + 1) + cost_of_pairing(before[i], after[j]);
    };
    const auto removed = [&](std::size_t i, std::size_t j) {
        return at(i + 1, j) + cost_of(before[i]);
    };
    const auto added = [&](std::size_t i, std::size_t j) {
        return at(i, j + 1) + cost_of(after[j]);
    };
    for (std::size_t j = after.size(); j-- > 0;) at(before.size(), j) = added(before.size(), j);
    for (std::size_t i = before.size(); i-- > 0;) {
        at(i, after.size()) = removed(i, after.size());
        for (std::size_t j = after.size(); j-- > 0;)
            at(i, j) = std::min({paired(i, j), removed(i, j), added(i, j)});
    }
    std::vector<Match> matches;
    for (std::size_t i = 0, j = 0; i < before.size() && j < after.size();) {
        if (at(i, j) != paired(i, j)) {
            ++(at(i, j) == removed(i, j) ? i : j);
            continue;
        }
        if (before[i] == after[j]) matches.push_back({i, j});
        ++i;
        ++j;
    }
    return matches;
}

/// The longest chain, in order on both sides, of items that occur once in each.
std::vector<Match> anchors(Items before, Items after) {
    struct Sightings {
        std::size_t in_before = 0;
        std::size_t in_after = 0;
        std::size_t place_after = 0;
    };
    std::unordered_map<std::string_view, Sightings> seen;
    for (const std::string& item : before) ++seen[item].in_before;
    for (std::size_t j = 0; j < after.size(); ++j) {
        Sightings& own = seen[after[j]];
        own = {own.in_before, own.in_after + 1, j};
    }
    struct Link {
        Match match;
        std::size_t previous = 0;
    };
    std::vector<Link> links;
    std::vector<std::size_t> ends;  // For each length, the link that ends such a chain earliest.
    for (std::size_t i = 0; i < before.size(); ++i) {
        const Sightings& own = seen[before[i]];
        if (own.in_before != 1 || own.in_after != 1) continue;
        const auto end = std::ranges::lower_bound(
            ends, own.place_after, {}, [&](std::size_t link) { return links[link].match.after; });
        links.push_back({{i, own.place_after}, end == ends.begin() ? 0 : *(end - 1)});
        (end == ends.end() ? ends.emplace_back() : *end) = links.size() - 1;
    }
    std::vector<Match> chain(ends.size());
    std::size_t link = ends.empty() ? 0 : ends.back();
    for (std::size_t i = chain.size(); i-- > 0; link = links[link].previous)
        chain[i] = links[link].match;
    return chain;
}

/// For sequences that only repeat themselves: from each match on, the nearest run of three.
std::vector<Match> nearest_runs(Items before, Items after) {
    constexpr std::size_t run = 3;
    std::unordered_map<std::string_view, std::vector<std::size_t>> places;
    for (std::size_t j = 0; j + run <= after.size(); ++j) places[after[j]].push_back(j);
    std::vector<Match> chain;
    for (Match from;;) {
        std::optional<Match> best;
        const auto is_nearer = [&](Match one) {
            return !best || one.before + one.after < best->before + best->after;
        };
        for (std::size_t i = from.before; i + run <= before.size() && is_nearer({i, from.after});
             ++i) {
            const std::vector<std::size_t>& own = places[before[i]];
            const auto next = std::ranges::lower_bound(own, from.after);
            if (next != own.end() && is_nearer({i, *next}) &&
                std::ranges::equal(before.subspan(i, run), after.subspan(*next, run)))
                best = {i, *next};
        }
        if (!best) return chain;
        chain.push_back(*best);
        from = {best->before + run, best->after + run};
    }
}

class Matcher {
public:
    Matcher(Items before, Items after) : before_(before), after_(after) {
        match({0, 0}, {before.size(), after.size()});
    }
    std::vector<Match> take() { return std::move(matches_); }

private:
    void match(Match from, Match to) {
        const auto has_both = [&] { return from.before < to.before && from.after < to.after; };
        while (has_both() && before_[from.before] == after_[from.after])
            matches_.push_back({from.before++, from.after++});
        std::size_t tail = 0;
        for (; has_both() && before_[to.before - 1] == after_[to.after - 1]; ++tail)
            to = {to.before - 1, to.after - 1};
        if (has_both()) match_middle(from, to);
        for (std::size_t i = 0; i < tail; ++i) matches_.push_back({to.before + i, to.after + i});
    }

    void match_middle(Match from, Match to) {
        const Items before = before_.subspan(from.before, to.before - from.before);
        const Items after = after_.subspan(from.after, to.after - from.after);
        const auto placed = [origin = from](Match one) {
            return Match{origin.before + one.before, origin.after + one.after};
        };
        if (before.size() * after.size() <= largest_table) {
            for (const Match one : by_table(before, after)) matches_.push_back(placed(one));
            return;
        }
        std::vector<Match> cuts = anchors(before, after);
        if (cuts.empty()) cuts = nearest_runs(before, after);
        if (cuts.empty() || cuts.back().before + cuts.back().after == 0)
            cuts = {{before.size() / 2, after.size() / 2}};
        for (const Match cut : cuts) {
            match(from, placed(cut));
            from = placed(cut);
        }
        match(from, to);
    }

    Items before_;
    Items after_;
    std::vector<Match> matches_;
};

}  // namespace

std::vector<Match> common_subsequence(Items before, Items after) {
    return Matcher(before, after).take();
}

}  // namespace earful
