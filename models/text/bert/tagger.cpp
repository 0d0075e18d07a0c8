#include "models/text/bert/tagger.h"

#include <map>

#include "models/hub/catalogue.h"
#include "models/layers/text_windows.h"
#include "support/error.h"
#include "support/text.h"

namespace earful::bert {
namespace {

struct Tag {
    std::string kind;  ///< Empty outside an entity.
    bool begins = false;
    std::optional<std::size_t> label{};  ///< Among the request's, if it is wanted.
};

/// One name for each of the usual ways to spell a kind.
std::string kind_named(std::string_view name) {
    static const std::map<std::string, std::string> usual{{"per", "person"},
                                                          {"people", "person"},
                                                          {"persons", "person"},
                                                          {"org", "organisation"},
                                                          {"organization", "organisation"},
                                                          {"organisations", "organisation"},
                                                          {"organizations", "organisation"},
                                                          {"loc", "place"},
                                                          {"location", "place"},
                                                          {"places", "place"},
                                                          {"locations", "place"},
                                                          {"miscellaneous", "misc"}};
    const std::string lower = ascii_lowercase(name);
    return usual.contains(lower) ? usual.at(lower) : lower;
}

std::vector<Tag> tags_of(const Settings& config) {
    const Settings names = config.section("id2label");
    std::vector<Tag> tags;
    while (const auto name = names.text(std::to_string(tags.size()))) {
        const bool is_inside = name->starts_with("B-") || name->starts_with("I-");
        tags.push_back({is_inside ? kind_named(name->substr(2)) : "", name->starts_with("B-")});
    }
    return tags;
}

std::vector<Tag> tags_for(const EntityRequest& request, const Settings& config,
                          const std::string& model) {
    std::vector<Tag> tags = config.has("id2label") ? tags_of(config) : std::vector<Tag>();
    std::vector<std::string> kinds;
    for (const Tag& tag : tags) {
        if (!tag.kind.empty() && std::ranges::count(kinds, tag.kind) == 0)
            kinds.push_back(tag.kind);
    }
    if (kinds.empty())
        fail<UsageError>({Remedy::set(Option::model, default_for(Duty::entities))},
                         "{} does not find entities", model);
    if (!request.relations.empty())
        fail<UsageError>({Remedy::set(Option::model, default_for(Duty::open_entities))},
                         "{} finds no relations", model);
    for (std::size_t label = request.labels.size(); label-- > 0;) {
        const std::string kind = kind_named(request.labels[label]);
        if (std::ranges::count(kinds, kind) == 0) {
            fail<UsageError>({Remedy::set(Option::model, default_for(Duty::open_entities))},
                             "{} cannot find \"{}\"; choose among {}", model, request.labels[label],
                             join(kinds, ", "));
        }
        for (Tag& tag : tags) {
            if (tag.kind == kind) tag.label = label;
        }
    }
    return tags;
}

class Tagger final : public EntityFinder {
public:
    Tagger(const Source& source, std::vector<Tag> tags, float threshold, Compute& compute)
        : compute_(compute),
          tags_(std::move(tags)),
          threshold_(threshold),
          tokenizer_(source.tokenizer),
          encoder_(source, compute),
          head_(linear_source(source.checkpoint, "classifier", tags_.size(), encoder_.width()),
                compute, Quantise::never) {}

    Entities find(std::string_view text, const Cancellation& cancellation) const override {
        std::vector<TokenisedWord> words;
        for (const WordPiece::Piece& piece : tokenizer_.encode(text)) {
            if (words.empty() || words.back().span != piece.word) words.push_back({piece.word, {}});
            words.back().tokens.push_back(piece.token);
        }
        const std::size_t room = encoder_.most_tokens() - 2;
        // It learnt from lone sentences, so a sentence on either side is context enough.
        return find_in_windows(std::move(words), {room, room, 10}, compute_, cancellation,
                               [this](auto window) { return tag(window); });
    }

    // A cased vocabulary has "market" whole, and "Diane", but "diane" only in pieces.
    bool is_ordinary(std::string_view word) const override {
        return tokenizer_.encode(word).size() == 1;
    }

private:
    /// A word has its first token's tag, and an entity the mean probability of its words.
    Entities tag(std::span<const TokenisedWord> words) const {
        std::vector<Token> tokens{tokenizer_.opening()};
        for (const TokenisedWord& word : words)
            tokens.insert(tokens.end(), word.tokens.begin(), word.tokens.end());
        tokens.push_back(tokenizer_.separator());
        std::vector<float> logits = encoder_.run(tokens, tokens.size(), head_);

        std::vector<Entity> entities;
        const Tag* previous = nullptr;
        float length = 0;
        for (std::size_t row = 1; const TokenisedWord& word : words) {
            const auto shares = MatrixView(logits, tags_.size()).row(row);
            row += word.tokens.size();
            compute_.kernels().softmax(shares.data(), shares.size());
            const auto best = std::ranges::max_element(shares);
            const Tag& own = tags_[static_cast<std::size_t>(best - shares.begin())];
            const bool continues = previous != nullptr && previous->kind == own.kind && !own.begins;
            previous = &own;
            if (!own.label) continue;
            length = continues ? length + 1 : 1;
            Entity& entity = continues ? entities.back()
                                       : entities.emplace_back(Entity{word.span, *own.label, 0});
            entity.span.to = word.span.to;
            entity.score += (*best - entity.score) / length;
        }
        std::erase_if(entities, [this](const Entity& entity) { return entity.score < threshold_; });
        return {entities, {}};
    }

    Compute& compute_;
    std::vector<Tag> tags_;
    float threshold_;
    WordPiece tokenizer_;
    Encoder encoder_;
    Linear head_;
};

}  // namespace

std::unique_ptr<EntityFinder> load_tagger(ModelFiles& files, const Settings& config,
                                          const EntityRequest& request, Compute& compute) {
    std::vector<Tag> tags = tags_for(request, config, files.origin());
    return std::make_unique<Tagger>(Source(files, config), std::move(tags),
                                    request.threshold.value_or(0), compute);
}

}  // namespace earful::bert
