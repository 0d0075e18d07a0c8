#include "app/cli/text_input.h"
#include "pipeline/text/findings.h"

namespace earful::cli {

ExitStatus run(const EntitiesCommand& command, const Invocation& context) {
    const EntityRequest request{checked_labels(command.request.labels),
                                checked_labels(command.request.relations),
                                command.request.threshold};
    const std::vector<Document> documents = read_inputs(command.input, command.compute, context);
    if (documents.empty()) return failed;
    const Document& document = documents.front();
    Compute compute(command.compute.precision, command.compute.threads);
    const auto finder =
        load_entity_finder(command.model, request, compute, context.console, context.cancellation);
    warn_unless_english(document, context.console);
    const Entities found = finder->find(text_for_entities(document), context.cancellation);
    context.console.result(
        (command.as_json ? entities_as_json : entities_as_text)(document, request, found));
    if (found.entities.empty()) context.console.notice("nothing was found");
    return done;
}

}  // namespace earful::cli
