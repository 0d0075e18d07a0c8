#pragma once

#include <span>

#include "pipeline/text/document.h"

// Ranks the passages of documents by a question's words.
namespace earful {

struct Passage {
    std::size_t document = 0;
    TextSpan span;
    /// The share of the question's words that it has, each weighed by its rarity.
    float coverage = 0;
};

/// The passages that are most worth reading for a question, best first: as many as a model reads
/// in about a second. They are ranked by BM25 over word stems.
std::vector<Passage> best_passages(std::span<const Document> documents, std::string_view question);

/// The sentences that `span` lies in, but no more than a few lines on either side.
TextSpan sentences_around(std::string_view text, TextSpan span);

}  // namespace earful
