#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "support/cancellation.h"
#include "support/text_span.h"

// What the models that read text offer: answers to questions, and entities.
namespace earful {

struct Answer {
    TextSpan span;
    /// The model's share of belief among this passage's spans. It is high even with no answer
    /// there.
    float share = 0;
    /// The sum of its start and end logits, which can be compared between passages.
    float evidence = 0;
};

/// Finds the words of a passage that answer a question. Immutable.
class Reader {
public:
    virtual ~Reader() = default;

    /// For each passage of any length, its best answer; an empty span if it has no words. All text
    /// is valid UTF-8. Throws UsageError for a question that is too long.
    virtual std::vector<Answer> answer(std::string_view question,
                                       std::span<const std::string_view> passages,
                                       const Cancellation& cancellation) const = 0;
};

struct EntityRequest {
    std::vector<std::string> labels;  ///< Distinct, and as the user spelt them.
    std::vector<std::string> relations{};
    std::optional<float> threshold{};  ///< The least score. Without it, the model's own rule holds.
};

struct Entity {
    TextSpan span;
    std::size_t label = 0;  ///< Among the request's.
    float score = 0;
};

struct Relation {
    std::size_t head = 0;  ///< Among the entities.
    std::size_t tail = 0;
    std::size_t label = 0;
    float score = 0;
};

struct Entities {
    std::vector<Entity> entities;  ///< In order, and disjoint.
    std::vector<Relation> relations;
};

/// A model that is set up for one request. Immutable.
class EntityFinder {
public:
    virtual ~EntityFinder() = default;

    /// `text` is valid UTF-8, of any length.
    virtual Entities find(std::string_view text, const Cancellation& cancellation) const = 0;
    /// Whether the model has often seen that word with just those capitals, if it can tell.
    virtual bool is_ordinary(std::string_view /*word*/) const { return false; }
};

}  // namespace earful
