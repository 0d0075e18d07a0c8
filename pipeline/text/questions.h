#pragma once

#include "models/text/families.h"
#include "pipeline/text/document.h"

// Answers a question from any number of documents.
namespace earful {

struct Question {
    std::string text;
    std::size_t most_answers = 3;
    /// The least score. docs/benchmarks.md gives what the default keeps and refuses.
    float threshold = 10;
};

struct FoundAnswer {
    std::size_t document = 0;
    TextSpan span;
    TextSpan passage;  ///< What to show of its surroundings.
    float score = 0;   ///< Evidence on an open scale, and no probability.
};

/// Best first, and none if the evidence is weak. Throws UsageError for a question with no words.
std::vector<FoundAnswer> answer_question(const Reader& reader, std::span<const Document> documents,
                                         const Question& question,
                                         const Cancellation& cancellation);

}  // namespace earful
