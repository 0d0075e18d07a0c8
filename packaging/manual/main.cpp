#include <iostream>

#include "manual.h"
#include "support/platform/file.h"

// Writes the man page and the completions into the current folder.
int main() try {
    using namespace earful;
    const cli::Syntax program = cli::program_syntax();
    write_file_atomically("earful.1", manual::man_page(program), {});
    write_file_atomically("earful.bash", manual::bash_completion(program), {});
    write_file_atomically("_earful", manual::zsh_completion(program), {});
    write_file_atomically("earful.fish", manual::fish_completion(program), {});
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
