// What the question-answering model makes of single passages, for comparing with the reference.
//
//   earful-text-probe MODEL int8|f32 [answers] < [{"question": ..., "context": ...}, ...]
//
// Prints each one's tokens, their byte offsets, the answer, and unless only answers are asked for,
// the logits of one that fits a window.

#include <nlohmann/json.hpp>

#include <iostream>

#include "models/text/bert/answers.h"

int main(int count, char** arguments) try {
    using namespace earful;
    if (count < 3) return 2;
    Compute compute(std::string_view(arguments[2]) == "f32" ? Precision::f32 : Precision::int8);
    Observer silent;
    const auto files = locate_model(arguments[1], silent, Cancellation::never());
    const bert::Source source(*files, Settings(files->require({"config.json"})));
    const bert::Answers model(source, compute);

    nlohmann::json cases = nlohmann::json::parse(std::cin);
    for (auto& one : cases) {
        const std::string question = one.at("question");
        const std::string context = one.at("context");
        const auto asked = source.tokenizer.encode(question);
        const auto pieces = source.tokenizer.encode(context);
        one = {{"pieces", nlohmann::json::array()}};
        for (const auto& piece : pieces)
            one["pieces"].push_back({piece.token, piece.span.from, piece.span.to});
        if (count == 3 && asked.size() + pieces.size() + 3 <= 384)
            one["logits"] = model.logits(asked, pieces);
        const Answer answer =
            model.answer(question, std::array<std::string_view, 1>{context}, Cancellation::never())
                .front();
        one["answer"] = answer.span.in(context);
        one["share"] = answer.share;
    }
    std::cout << cases << '\n';
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
