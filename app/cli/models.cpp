#include <fmt/format.h>

#include "app/cli/commands.h"
#include "models/hub/model_files.h"
#include "models/store/store.h"
#include "pipeline/transcript/formats/json.h"
#include "support/text.h"

namespace earful::cli {
namespace {

constexpr std::string_view row_format = "{:<32}{:>8}{:>9}  {:<10}{:<36}{:<12}{}\n";

constexpr std::string_view legend = R"(
words: word times (--aligner adds them)   detect: says which language it hears
translate, hints, beam: the options of those names   Memory is about what a job takes in int8.
The default also uses whisper-base to tell languages apart, and a larger Whisper to write some.

* Matches the reference implementation; not yet run on the published weights. Its accuracy in
  int8 and its tokenizer's files are unverified, and its sizes are estimates.
)";

std::string size_text(int megabytes) {
    return megabytes < 1000 ? fmt::format("{} MB", megabytes)
                            : fmt::format("{:.1f} GB", megabytes / 1000.0);
}

std::string languages_text(const std::vector<std::string>& codes) {
    if (codes.empty()) return "any";
    return codes.size() == 1 ? codes.front() : std::to_string(codes.size());
}

std::vector<std::string> abilities_of(const Capabilities& can) {
    std::vector<std::string> names;
    for (const auto& [has, name] :
         {std::pair(can.times_words, "words"), std::pair(can.detects_language, "detect"),
          std::pair(can.translates, "translate"), std::pair(can.takes_hints, "hints"),
          std::pair(can.searches_beams, "beam")}) {
        if (has) names.emplace_back(name);
    }
    return names;
}

std::string abilities_text(const CatalogueEntry& entry) {
    if (entry.role == Role::gate) return "finds speech, for --vad";
    if (entry.role == Role::aligner) return "times words, for --aligner";
    if (entry.role == Role::speakers)
        return entry.name == default_for(Duty::speaker_turns)
                   ? "finds turns, for --speakers"
                   : "tells voices apart, for --speakers";
    if (entry.role == Role::reader) return "answers, for ask";
    if (entry.role == Role::entity_finder)
        return entry.name == default_for(Duty::open_entities) ? "any entities, and relations"
                                                              : "people, organisations, places";
    return join(abilities_of(entry.capabilities), " ");
}

std::string catalogue_table() {
    std::string table = fmt::format(row_format, "NAME", "DOWNLOAD", "MEMORY", "LANGUAGES",
                                    "ABILITIES", "LICENCE", "HERE");
    for (const CatalogueEntry& entry : catalogue()) {
        table += fmt::format(
            row_format,
            entry.name + (entry.is_default() ? " (default)" : "") + (entry.has_run ? "" : " *"),
            size_text(entry.megabytes), size_text(entry.memory),
            languages_text(entry.capabilities.languages), abilities_text(entry), entry.licence,
            is_on_this_machine(entry) ? "yes" : "no");
    }
    return table += legend;
}

std::string catalogue_as_json() {
    constexpr std::array<std::string_view, 6> roles{"recogniser", "aligner",  "gate",
                                                    "reader",     "entities", "speakers"};
    const auto list_of = [](std::vector<std::string> texts) {
        for (std::string& text : texts) text = json_string(text);
        return join(texts, ",");
    };
    std::vector<std::string> items;
    for (const CatalogueEntry& entry : catalogue())
        items.push_back(fmt::format(
            R"({{"name":{},"role":"{}","repository":{},"default":{},"downloaded":{},"download_mb":{},"memory_mb":{},)"
            R"("languages":[{}],"abilities":[{}],"licence":{},"has_run":{}}})",
            json_string(entry.name), roles.at(static_cast<std::size_t>(entry.role)),
            json_string(entry.repository), entry.is_default(), is_on_this_machine(entry),
            entry.megabytes, entry.memory, list_of(entry.capabilities.languages),
            list_of(abilities_of(entry.capabilities)), json_string(entry.licence), entry.has_run));
    return fmt::format("{{\"version\":1,\"models\":[{}]}}\n", join(items, ","));
}

}  // namespace

ExitStatus run(const ModelsCommand& command, const Invocation& context) {
    Console& console = context.console;
    if (command.action == ModelsCommand::Action::list)
        console.result(command.as_json ? catalogue_as_json() : catalogue_table());
    for (const auto& name : command.names) {
        if (command.action == ModelsCommand::Action::pull) {
            update_model(name, console, context.cancellation);
            pull_model(name, console, context.cancellation);
            console.notice(fmt::format("{} is ready", name));
        } else {
            console.notice(fmt::format("removed {} from the cache", remove_model(name)));
        }
    }
    return done;
}

}  // namespace earful::cli
