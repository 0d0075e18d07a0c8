#include "app/cli/commands.h"
#include "app/cli/term_lists.h"
#include "support/error.h"
#include "support/platform/resident.h"
#include "support/platform/system.h"
#include "support/text.h"

namespace earful::cli {
namespace {

std::map<std::string, std::string> choices_of(const DictateCommand& command) {
    const std::vector<std::string> lists = term_lists(command.hints);
    parse_term_lists(lists);  // It checks them.
    std::map<std::string, std::string> choices;
    for (const auto& [setting, value] :
         {std::pair{"MODEL", command.model},
          {"LANGUAGE", command.language},
          {"MICROPHONE", command.device},
          {"KEY", command.key},
          {"HINTS", join(lists, "\n")},
          {"STYLE", std::string(command.style ? name_of(*command.style) : "")}}) {
        if (!value.empty()) choices[std::string(dictation::choice_prefix) + setting] = value;
    }
    return choices;
}

}  // namespace

ExitStatus run(const DictateCommand& command, const Invocation& context) {
    if (on_windows) fail("dictation runs only on Linux; `earful live --once` prints what you say");
    const auto choices = choices_of(command);
    if (!command.order) {
        become_program("earful-desktop", {"--dictate"}, choices);
        fail(
            "dictation needs earful-desktop; install that package, or build it with "
            "scripts/desktop");
    }
    if (!choices.empty())
        fail<UsageError>(
            "options belong to the resident program; give them to `earful dictate` alone");
    const auto answer = dictation::give(*command.order);
    if (!answer) fail("dictation is not running; start it with `earful dictate`");
    if (!answer->empty()) context.console.result(*answer + '\n');
    return done;
}

}  // namespace earful::cli
