#include "models/text/bert/answers.h"

#include "models/layers/text_windows.h"
#include "support/error.h"
#include "support/text.h"

namespace earful::bert {
namespace {

using Pieces = std::span<const WordPiece::Piece>;

// All in tokens.
constexpr std::size_t window_length = 384;
constexpr std::size_t window_overlap = 128;
constexpr std::size_t longest_question = 64;
constexpr std::size_t longest_answer = 15;
constexpr std::size_t special_tokens = 3;

constexpr std::size_t spans_per_window = 12;

/// `logits` is [1 + context, 2]: [CLS] takes its share, though it is no answer.
std::vector<Answer> likeliest_spans(ConstMatrixView logits, Pieces context,
                                    const Kernels& kernels) {
    std::vector<float> values(2 * logits.rows());
    const MatrixView shares(values, logits.rows());
    transpose(logits, shares);
    for (const std::size_t side : {0U, 1U})
        kernels.softmax(shares.row(side).data(), shares.columns());
    std::vector<Answer> spans;
    for (std::size_t first = 1; first < logits.rows(); ++first) {
        for (std::size_t last = first; last < std::min(logits.rows(), first + longest_answer);
             ++last) {
            spans.push_back({{context[first - 1].word.from, context[last - 1].word.to},
                             shares.row(0)[first] * shares.row(1)[last],
                             logits.row(first)[0] + logits.row(last)[1]});
        }
    }
    const auto end =
        spans.begin() + static_cast<std::ptrdiff_t>(std::min(spans.size(), spans_per_window));
    std::ranges::partial_sort(spans, end, std::greater(), &Answer::share);
    return {spans.begin(), end};
}

/// Spans of the same text pool their shares.
void pool_into(std::vector<Answer>& pooled, const std::vector<Answer>& spans,
               std::string_view passage) {
    for (const Answer& span : spans) {
        const std::string text = ascii_lowercase(span.span.in(passage));
        const auto same = std::ranges::find_if(pooled, [&](const Answer& one) {
            return ascii_lowercase(one.span.in(passage)) == text;
        });
        if (same == pooled.end()) {
            pooled.push_back(span);
        } else {
            *same = {same->evidence >= span.evidence ? same->span : span.span,
                     same->share + span.share, std::max(same->evidence, span.evidence)};
        }
    }
}

}  // namespace

Answers::Answers(const Source& source, Compute& compute)
    : compute_(&compute),
      tokenizer_(source.tokenizer),
      encoder_(source, compute),
      head_(linear_source(source.checkpoint, "qa_outputs", 2, encoder_.width()), compute,
            Quantise::never) {}

std::vector<float> Answers::logits(Pieces question, Pieces context) const {
    std::vector<Token> tokens{tokenizer_.opening()};
    for (const Pieces part : {question, context}) {
        for (const WordPiece::Piece& piece : part) tokens.push_back(piece.token);
        tokens.push_back(tokenizer_.separator());
    }
    return encoder_.run(tokens, question.size() + 2, head_);
}

std::vector<Answer> Answers::answer(std::string_view question,
                                    std::span<const std::string_view> passages,
                                    const Cancellation& cancellation) const {
    const auto asked = tokenizer_.encode(question);
    const std::size_t length = std::min(window_length, encoder_.most_tokens());
    if (const std::size_t most = std::min(longest_question, length / 4); asked.size() > most)
        fail<UsageError>("the question has {} tokens, and the limit is {}; shorten it",
                         asked.size(), most);
    const std::size_t room = length - special_tokens - asked.size();
    const std::size_t step = room - std::min(window_overlap, length / 2);

    struct Window {
        std::size_t passage = 0;
        std::vector<WordPiece::Piece> context;
        std::vector<Answer> spans{};
    };
    std::vector<Window> windows;
    for (std::size_t passage = 0; passage < passages.size(); ++passage) {
        const auto pieces = tokenizer_.encode(passages[passage]);
        for (Pieces rest = pieces; !rest.empty();
             rest = rest.subspan(rest.size() > room ? step : rest.size())) {
            const Pieces context = rest.first(std::min(room, rest.size()));
            windows.push_back({passage, {context.begin(), context.end()}});
        }
    }
    share_cores(*compute_, windows.size(), [&](std::size_t index) {
        cancellation.throw_if_requested();
        Window& window = windows[index];
        std::vector<float> values = logits(asked, window.context);
        const MatrixView all(values, 2);
        const MatrixView wanted = all.slice_rows(asked.size() + 1, 1 + window.context.size());
        copy(all.slice_rows(0, 1), wanted.slice_rows(0, 1));
        window.spans = likeliest_spans(wanted, window.context, compute_->kernels());
    });

    std::vector<std::vector<Answer>> pooled(passages.size());
    for (const Window& window : windows)
        pool_into(pooled[window.passage], window.spans, passages[window.passage]);
    std::vector<Answer> best;
    best.reserve(pooled.size());
    for (const auto& answers : pooled)
        best.push_back(answers.empty() ? Answer{} : std::ranges::max(answers, {}, &Answer::share));
    return best;
}

}  // namespace earful::bert
