#include "models/layers/text_windows.h"

#include <map>

namespace earful {
namespace {

struct Window {
    std::span<const TokenisedWord> words;
    TextSpan own;  ///< Where the entities that it answers for start.
};

std::vector<Window> windows_over(std::span<const TokenisedWord> words, TextWindowLimits limits) {
    std::vector<Window> windows;
    for (std::size_t owned = 0; !words.empty();) {
        std::size_t count = 0;
        for (std::size_t tokens = 0; count < std::min(words.size(), limits.words); ++count) {
            tokens += words[count].tokens.size();
            if (tokens > limits.tokens) break;
        }
        const std::size_t overlap = count < words.size() ? count / limits.overlap_divisor : 0;
        const std::size_t end = std::max(owned, words[count - 1 - overlap / 2].span.to);
        windows.push_back({words.first(count), {owned, end}});
        owned = end;
        words = words.subspan(count - overlap);
    }
    return windows;
}

std::vector<Relation> relations_among(const std::vector<Entity>& entities,
                                      const std::vector<Entities>& found) {
    const auto place_of = [&](const Entity& entity) -> std::optional<std::size_t> {
        const auto kept = std::ranges::lower_bound(entities, entity.span, {}, &Entity::span);
        if (kept == entities.end() || kept->span != entity.span) return std::nullopt;
        return static_cast<std::size_t>(kept - entities.begin());
    };
    std::map<std::array<std::size_t, 3>, float> best;
    for (const Entities& window : found) {
        for (const Relation& relation : window.relations) {
            const auto head = place_of(window.entities[relation.head]);
            const auto tail = place_of(window.entities[relation.tail]);
            if (!head || !tail) continue;
            float& score = best[{*head, *tail, relation.label}];
            score = std::max(score, relation.score);
        }
    }
    std::vector<Relation> relations;
    relations.reserve(best.size());
    for (const auto& [key, score] : best) relations.push_back({key[0], key[1], key[2], score});
    return relations;
}

}  // namespace

Entities find_in_windows(std::vector<TokenisedWord> words, TextWindowLimits limits,
                         Compute& compute, const Cancellation& cancellation,
                         const std::function<Entities(std::span<const TokenisedWord>)>& find) {
    for (TokenisedWord& word : words)
        word.tokens.resize(
            std::min(word.tokens.size(), std::max<std::size_t>(1, limits.tokens / 4)));
    const std::vector<Window> windows = windows_over(words, limits);
    std::vector<Entities> found(windows.size());
    share_cores(compute, windows.size(), [&](std::size_t index) {
        cancellation.throw_if_requested();
        found[index] = find(windows[index].words);
    });
    std::vector<Entity> owned;
    for (std::size_t index = 0; index < windows.size(); ++index) {
        const TextSpan own = windows[index].own;
        std::ranges::copy_if(
            found[index].entities, std::back_inserter(owned),
            [&](const Entity& one) { return own.from <= one.span.from && one.span.from < own.to; });
    }
    Entities all{without_overlaps(std::move(owned)), {}};
    all.relations = relations_among(all.entities, found);
    return all;
}

std::vector<Entity> without_overlaps(std::vector<Entity> candidates) {
    std::ranges::stable_sort(candidates, std::greater(), &Entity::score);
    std::map<std::size_t, Entity> kept;  // By their ends.
    for (const Entity& candidate : candidates) {
        const auto next = kept.upper_bound(candidate.span.from);
        if (next == kept.end() || !next->second.span.overlaps(candidate.span))
            kept.emplace(candidate.span.to, candidate);
    }
    candidates.clear();
    for (const auto& [end, entity] : kept) candidates.push_back(entity);
    return candidates;
}

void share_cores(Compute& compute, std::size_t count,
                 const std::function<void(std::size_t)>& task) {
    // A few tasks of unlike lengths would leave cores idle, so each then gets them all.
    const std::size_t cores = compute.pool().size();
    const std::size_t apart = count < 3 * cores ? 0 : count - count % cores;
    if (apart > 0) compute.pool().for_each(apart, task);
    for (std::size_t index = apart; index < count; ++index) task(index);
}

}  // namespace earful
