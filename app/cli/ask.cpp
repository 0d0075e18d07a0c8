#include "app/cli/text_input.h"
#include "pipeline/text/findings.h"

namespace earful::cli {

ExitStatus run(const AskCommand& command, const Invocation& context) {
    const std::vector<Document> documents = read_inputs(command.input, command.compute, context);
    if (documents.empty()) return failed;
    for (const Document& document : documents) warn_unless_english(document, context.console);
    Compute compute(command.compute.precision, command.compute.threads);
    const auto reader = load_reader(command.model, compute, context.console, context.cancellation);
    const auto answers =
        answer_question(*reader, documents, command.question, context.cancellation);
    context.console.result(
        (command.as_json ? answers_as_json : answers_as_text)(documents, answers));
    return documents.size() == command.input.inputs.size() ? done : failed;
}

}  // namespace earful::cli
