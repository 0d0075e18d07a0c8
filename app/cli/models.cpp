#include <fmt/core.h>

#include "app/cli/commands.h"
#include "models/store.h"

namespace earful::cli {
namespace {

std::string table_row(std::string_view name, std::string_view role, std::string_view size,
                      std::string_view languages, std::string_view licence, std::string_view here) {
    return fmt::format("{:<24}{:<12}{:>8}  {:<11}{:<12}{}\n", name, role, size, languages, licence,
                       here);
}

std::string catalogue_table() {
    std::string table = table_row("NAME", "ROLE", "SIZE", "LANGUAGES", "LICENCE", "DOWNLOADED");
    for (const CatalogueEntry& entry : catalogue()) {
        table += table_row(entry.is_default() ? entry.name + " (default)" : entry.name,
                           entry.role == Role::gate ? "gate" : "recogniser",
                           fmt::format("{} MB", entry.megabytes), entry.languages, entry.licence,
                           is_on_this_machine(entry) ? "yes" : "no");
    }
    return table;
}

}  // namespace

ExitStatus run(const ModelsCommand& command, const Context& context) {
    Console& console = context.console;
    if (command.action == ModelsCommand::Action::list) console.result(catalogue_table());
    for (const auto& name : command.names) {
        if (command.action == ModelsCommand::Action::pull) {
            pull_model(name, console, context.cancellation);
            console.notice(fmt::format("{} is ready", name));
        } else {
            console.notice(fmt::format("removed {} from the cache", remove_model(name)));
        }
    }
    return done;
}

}  // namespace earful::cli
