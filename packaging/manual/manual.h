#pragma once

#include "app/cli/syntax.h"

// Files that are made from the command line's own definition, and so never fall behind it.
namespace earful::manual {

std::string man_page(const cli::Syntax& program);

std::string bash_completion(const cli::Syntax& program);
std::string zsh_completion(const cli::Syntax& program);
std::string fish_completion(const cli::Syntax& program);

}  // namespace earful::manual
