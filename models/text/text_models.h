#pragma once

#include <memory>
#include <span>

#include "models/compute.h"
#include "models/text/entities.h"
#include "support/observer.h"

// The models that read transcripts. Each is named as a recogniser is, and `compute` must outlive
// it.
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

std::unique_ptr<Reader> load_reader(const std::string& model, Compute& compute, Observer& observer,
                                    const Cancellation& cancellation);

/// Throws UsageError, before any weights are downloaded, for a request that the model cannot serve.
std::unique_ptr<EntityFinder> load_entity_finder(const std::string& model,
                                                 const EntityRequest& request, Compute& compute,
                                                 Observer& observer,
                                                 const Cancellation& cancellation);

/// Downloads whatever is missing of either kind.
void fetch_text_model(const std::string& model, Observer& observer,
                      const Cancellation& cancellation);

}  // namespace earful
