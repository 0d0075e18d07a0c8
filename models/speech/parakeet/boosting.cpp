#include "models/speech/parakeet/boosting.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <optional>
#include <queue>

#include "support/text.h"

namespace earful::parakeet {
namespace {

using Lead = Booster::Lead;

constexpr std::size_t most_steps_tried = 40;
/// A term has no longer pause within it: 1 s.
constexpr std::size_t most_blank_frames = 12;

/// A way's regret is the sum, over its steps, of how far its logit lies under the best one. The
/// fewer the terms, the likelier it is that each is said.
float most_regret_for(const TermTree& terms) {
    constexpr float with_a_thousand = 9;
    const auto count = static_cast<float>(terms.root().last);
    return with_a_thousand + std::clamp(std::log(1000 / count), -3.0F, 4.0F);
}

/// A short term sounds like many other words, so it needs to be likelier.
float regret_for_length(TermTree::Node node) {
    return 1.4F * static_cast<float>(node.depth - 1) - 1;
}

/// A way on from the walk's place.
struct Detour {
    Place place;
    Path path;
    Lead lead;
    float regret = 0;
    std::size_t last_spoken = 0;  ///< The frame after its latest token.
    Outlook outlook{};            ///< Without its logits, which last only for a step.
};

/// Tries the ways that spell a term, the likeliest first.
class DetourSearch {
public:
    DetourSearch(const Stepper& stepper, ConstMatrixView frames, const TermTree& terms,
                 std::span<const std::string> pieces)
        : stepper_(stepper),
          frames_(frames),
          terms_(terms),
          pieces_(pieces),
          most_regret_(most_regret_for(terms)) {}

    /// The way ends with the first token after its term, or with a long pause.
    std::optional<Detour> find(const Place& place, const Outlook& outlook,
                               std::span<const Lead> leads) {
        const std::vector<Token> tokens = tokens_within(most_regret_ - 1, outlook);
        if (tokens.size() == 1) return std::nullopt;
        for (const Lead lead : leads) {
            offer_terms(detours_.emplace_back(Detour{place, {}, lead, 0, place.frame, outlook}),
                        tokens);
        }
        if (!has_rival_) return std::nullopt;
        for (std::size_t tried = 0; tried < most_steps_tried && !moves_.empty(); ++tried) {
            const Move move = moves_.top();
            moves_.pop();
            Detour& next = detours_.emplace_back(*move.from);
            next.regret = move.regret;
            next.lead.node = move.node;
            last_of_term_ = next.path.tokens.size();
            if (move.token) stepper_.take(*move.token, next.outlook, next.place, next.path);
            if (move.ends) return std::move(next);
            if (move.token != stepper_.blank()) next.last_spoken = next.place.frame;
            offer_moves(next);
        }
        return std::nullopt;
    }

    /// How many of the found way's tokens belong to its term.
    std::size_t last_of_term() const { return last_of_term_; }

private:
    struct Move {
        float regret = 0;
        const Detour* from = nullptr;
        std::optional<Token> token;
        TermTree::Node node;
        bool ends = false;

        bool operator<(const Move& other) const { return regret > other.regret; }
    };

    std::vector<Token> tokens_within(float regret, const Outlook& outlook) const {
        const float least = outlook.logits[outlook.best] - regret;
        std::vector<Token> tokens;
        for (Token token = 0; token < stepper_.blank() && token < pieces_.size(); ++token) {
            if (outlook.logits[token] >= least) tokens.push_back(token);
        }
        return tokens;
    }

    void offer_terms(const Detour& from, std::span<const Token> tokens) {
        for (const Token token : tokens) {
            const TermTree::Node node = terms_.after(from.lead.node, pieces_[token]);
            if (node.is_dead()) continue;
            moves_.push({from.regret + from.outlook.regret_of(token), &from, token, node});
            has_rival_ = has_rival_ || token != from.outlook.best;
        }
    }

    void offer_moves(Detour& from) {
        const TermTree::Node node = from.lead.node;
        const float room =
            terms_.term_at(node) != nullptr ? std::min(most_regret_, regret_for_length(node)) : -1;
        if (from.place.frame >= frames_.rows() ||
            from.place.frame > from.last_spoken + most_blank_frames) {
            if (from.regret <= room) moves_.push({from.regret, &from, std::nullopt, node, true});
            return;
        }
        const Outlook& outlook = from.outlook = stepper_.look(frames_, from.place, scratch_);
        const std::vector<Token> tokens = tokens_within(most_regret_ - from.regret, outlook);
        offer_terms(from, tokens);
        if (const float regret = from.regret + outlook.regret_of(stepper_.blank());
            regret <= most_regret_)
            moves_.push({regret, &from, stepper_.blank(), node});
        for (const Token token : tokens) {
            const float regret = from.regret + outlook.regret_of(token);
            if (regret <= room && may_follow_a_word(pieces_[token]))
                moves_.push({regret, &from, token, node, true});
        }
    }

    static bool may_follow_a_word(std::string_view piece) {
        return !piece.empty() && (piece == "s" || !is_letter_or_digit(piece));
    }

    const Stepper& stepper_;
    ConstMatrixView frames_;
    const TermTree& terms_;
    std::span<const std::string> pieces_;
    float most_regret_;
    std::deque<Detour> detours_;
    std::priority_queue<Move> moves_;
    MatrixScratch scratch_;
    bool has_rival_ = false;  ///< Whether any move is not the walk's own.
    std::size_t last_of_term_ = 0;
};

template <class Item>
void extend(std::vector<Item>& items, const std::vector<Item>& more) {
    items.insert(items.end(), more.begin(), more.end());
}

}  // namespace

void Booster::step(const Stepper& stepper, ConstMatrixView frames, const Outlook& outlook,
                   Place& place, Path& path) {
    const std::size_t first = path.tokens.size();
    std::vector<Lead> leads = leads_;
    leads.push_back({terms_->root(), first});
    DetourSearch search(stepper, frames, *terms_, pieces_);
    // Without regret it is the walk's own way, which may yet lead to a longer term.
    if (auto detour = search.find(place, outlook, leads); detour && detour->regret > 0) {
        place = std::move(detour->place);
        extend(path.tokens, detour->path.tokens);
        extend(path.times, detour->path.times);
        extend(path.probabilities, detour->path.probabilities);
        path.hinted.push_back({detour->lead.first_token, first + search.last_of_term(),
                               *terms_->term_at(detour->lead.node)});
    } else {
        stepper.take(outlook.best, outlook, place, path);
    }
    follow(path, first);
}

void Booster::follow(const Path& path, std::size_t first) {
    for (std::size_t at = first; at < path.tokens.size(); ++at) {
        const Token token = path.tokens[at];
        leads_.push_back({terms_->root(), at});
        for (Lead& lead : leads_)
            lead.node = terms_->after(lead.node, token < pieces_.size() ? pieces_[token] : "");
        std::erase_if(leads_, [](const Lead& lead) { return lead.node.is_dead(); });
    }
}

}  // namespace earful::parakeet
