#pragma once

namespace earful::cli {

/// The whole of the `earful` command, which takes over the process's signals. Returns its status.
int run_command_line(int count, const char* const* arguments);

}  // namespace earful::cli
