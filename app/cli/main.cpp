#include "app/cli/program.h"

int main(int count, char** arguments) {
    return earful::cli::run_command_line(count, arguments);
}
