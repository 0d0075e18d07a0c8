#pragma once

#include <string>
#include <vector>

// The command line's options as data, for the man page and the completions.
namespace earful::cli {

/// What `--help` says, as data for the man page and for shell completion.
struct Syntax {
    struct Option {
        std::vector<std::string> flags;  ///< With their dashes. None for an operand.
        std::string value;  ///< Such as "DIR", or an operand's name. Empty for a switch.
        std::string help;
    };

    std::string name;
    std::string summary;
    std::vector<Option> options;
    std::vector<Syntax> commands;
};

Syntax program_syntax();

}  // namespace earful::cli
