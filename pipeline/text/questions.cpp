#include "pipeline/text/questions.h"

#include "pipeline/text/passages.h"
#include "pipeline/transcript/wording.h"
#include "support/error.h"
#include "support/text.h"

namespace earful {
namespace {

/// The model is as sure of any span of the right kind, such as a number for "how many". What keeps
/// it to the subject is the share of the question's words that the passage has.
constexpr float coverage_weight = 10;

/// In speech, an answer often follows the question that prompted it.
TextSpan with_sentence_before(std::string_view text, TextSpan span) {
    const TextSpan own = sentences_around(text, span);
    return own.from < 2
               ? own
               : TextSpan{sentences_around(text, {own.from - 1, own.from - 1}).from, own.to};
}

}  // namespace

std::vector<FoundAnswer> answer_question(const Reader& reader, std::span<const Document> documents,
                                         const Question& question,
                                         const Cancellation& cancellation) {
    const std::string asked = normalised(question.text);
    if (plain_words(asked).empty())
        fail<UsageError>("the question has no words; ask one such as \"Where did they meet?\"");
    const std::vector<Passage> passages = best_passages(documents, asked);
    std::vector<std::string_view> texts;
    texts.reserve(passages.size());
    for (const Passage& passage : passages)
        texts.push_back(passage.span.in(documents[passage.document].text()));
    const std::vector<Answer> answers = reader.answer(asked, texts, cancellation);

    std::vector<FoundAnswer> found;
    for (std::size_t index = 0; index < passages.size(); ++index) {
        const Passage& passage = passages[index];
        const TextSpan span{passage.span.from + answers[index].span.from,
                            passage.span.from + answers[index].span.to};
        const float score = answers[index].evidence + coverage_weight * (passage.coverage - 0.5F);
        if (span.from < span.to && score >= question.threshold)
            found.push_back({passage.document, span,
                             with_sentence_before(documents[passage.document].text(), span),
                             score});
    }
    std::ranges::stable_sort(found, std::greater(), &FoundAnswer::score);
    std::vector<FoundAnswer> distinct;
    for (const FoundAnswer& answer : found) {
        const auto repeats = [&](const FoundAnswer& kept) {
            return kept.document == answer.document && kept.span.overlaps(answer.span);
        };
        if (distinct.size() < question.most_answers && std::ranges::none_of(distinct, repeats))
            distinct.push_back(answer);
    }
    return distinct;
}

}  // namespace earful
