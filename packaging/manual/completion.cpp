#include <fmt/format.h>

#include "manual.h"
#include "models/hub/catalogue.h"
#include "models/voice/detectors.h"
#include "pipeline/segments/options.h"
#include "pipeline/segments/segment_formats.h"
#include "pipeline/speakers/turn_formats.h"
#include "pipeline/transcript/formats/transcript_formats.h"
#include "support/text.h"

namespace earful::manual {
namespace {

using cli::Syntax;
using Words = std::vector<std::string>;

template <class Range>
Words names_of(const Range& things) {
    Words names;
    names.reserve(std::size(things));
    for (const auto& thing : things) names.emplace_back(thing.name);
    return names;
}

Words models_for(Role role) {
    Words names;
    for (const CatalogueEntry& entry : catalogue()) {
        if (entry.role == role) names.push_back(entry.name);
    }
    return names;
}

bool takes_a_path(const Syntax::Option& option) {
    return option.value == "DIR" || option.value == "PREFIX" ||
           option.value.find("FILE") != std::string::npos;
}

/// Between spaces. Empty if they cannot be listed.
std::string values_of(const Syntax& command, const Syntax::Option& option) {
    const std::string& flag = option.flags.back();
    if (flag == "--model" && command.name == "ask") return join(models_for(Role::reader), " ");
    if (flag == "--model" && (command.name == "entities" || command.name == "redact"))
        return join(models_for(Role::entity_finder), " ");
    if (flag == "--model" || flag == "--speech-model")
        return join(models_for(Role::recogniser), " ");
    if (flag == "--aligner") return join(models_for(Role::aligner), " ");
    if (flag == "--vad")
        return fmt::format("{} {} {}", join(models_for(Role::gate), " "), builtin_detector,
                           no_detector);
    if (flag == "--preset") return join(preset_names(), " ");
    if (flag == "--speakers") return "auto";
    if (option.value == "FORMAT" && command.name == "speakers")
        return join(names_of(turn_formats()), " ");
    if (option.value == "FORMAT")
        return join(
            command.name == "vad" ? names_of(segment_formats()) : names_of(transcript_formats()),
            " ");
    const bool is_choice = option.value.find('|') != std::string::npos && !takes_a_path(option);
    return is_choice ? join(split(option.value, '|'), " ") : "";
}

std::vector<Syntax::Option> flags_of(const Syntax& command) {
    std::vector<Syntax::Option> options = command.options;
    std::erase_if(options, [](const Syntax::Option& option) { return option.flags.empty(); });
    return options;
}

/// Its own commands, and the models that they take.
std::string operands_of(const Syntax& command) {
    return join(names_of(command.commands), " ") + ' ' + join(names_of(catalogue()), " ");
}

/// Without its default, and without what means something to a shell between single quotes.
std::string short_help(std::string help) {
    help = trim(help.substr(0, help.find('[')));
    std::erase_if(help, [](char letter) {
        return std::string_view("'`:]\\").find(letter) != std::string_view::npos;
    });
    return help;
}

}  // namespace

std::string bash_completion(const Syntax& program) {
    std::string values;
    std::string flags;
    for (const Syntax& command : program.commands) {
        Words all{"--help"};
        for (const Syntax::Option& option : flags_of(command)) {
            all.push_back(option.flags.back());
            if (option.value.empty()) continue;
            values += fmt::format("    {0}:{1}) words='{2}' ;;\n", command.name,
                                  join(option.flags, '|' + command.name + ':'),
                                  values_of(command, option));
        }
        flags += fmt::format("    {}:*:-*) words='{}' ;;\n", command.name, join(all, " "));
        if (command.commands.empty()) continue;
        flags +=
            fmt::format("    {0}:2:*) words='{1}' ;;\n    {0}:*) words='{2}' ;;\n", command.name,
                        join(names_of(command.commands), " "), join(names_of(catalogue()), " "));
    }
    return fmt::format(R"(_earful() {{
  local typed=${{COMP_WORDS[COMP_CWORD]}} words=
  case ${{COMP_WORDS[1]}}:$COMP_CWORD:$typed in
    *:1:"$typed") words='{} --help --version' ;;
{}  esac
  case ${{COMP_WORDS[1]}}:${{COMP_WORDS[COMP_CWORD - 1]}} in
{}  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$typed")
}}
complete -o default -F _earful earful
)",
                       join(names_of(program.commands), " "), flags, values);
}

std::string zsh_completion(const Syntax& program) {
    std::string commands;
    std::string cases;
    for (const Syntax& command : program.commands) {
        commands += fmt::format("  '{}:{}'\n", command.name, short_help(command.summary));
        cases += fmt::format("  {}) _arguments \\\n", command.name);
        for (const Syntax::Option& option : flags_of(command)) {
            const std::string listed = values_of(command, option);
            std::string action = listed.empty() ? " " : '(' + listed + ')';
            if (takes_a_path(option)) action = "_files";
            const std::string value =
                option.value.empty() ? "" : fmt::format(":{}:{}", option.value, action);
            for (const std::string& flag : option.flags)
                cases += fmt::format("    '{}[{}]{}' \\\n", flag, short_help(option.help), value);
        }
        cases += command.commands.empty()
                     ? "    '*:file:_files' ;;\n"
                     : fmt::format("    '*:name:({})' ;;\n", operands_of(command));
    }
    return fmt::format(R"(#compdef earful
local -a earful_commands=(
{})
if (( CURRENT == 2 )); then
  _describe command earful_commands
  return
fi
shift words
(( CURRENT-- ))
case $words[1] in
{}esac
)",
                       commands, cases);
}

std::string fish_completion(const Syntax& program) {
    std::string text;
    for (const Syntax& command : program.commands) {
        text += fmt::format("complete -c earful -n __fish_use_subcommand -f -a {} -d '{}'\n",
                            command.name, short_help(command.summary));
        const std::string start =
            fmt::format("complete -c earful -n '__fish_seen_subcommand_from {}'", command.name);
        if (!command.commands.empty())
            text += fmt::format("{} -f -a '{}'\n", start, operands_of(command));
        for (const Syntax::Option& option : flags_of(command)) {
            text += start;
            for (const std::string& flag : option.flags)
                text += flag.starts_with("--") ? " -l " + flag.substr(2) : " -s " + flag.substr(1);
            if (!option.value.empty())
                text += takes_a_path(option)
                            ? " -r"
                            : fmt::format(" -x -a '{}'", values_of(command, option));
            text += fmt::format(" -d '{}'\n", short_help(option.help));
        }
    }
    return text;
}

}  // namespace earful::manual
