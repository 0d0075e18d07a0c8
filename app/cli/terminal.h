#pragma once

#include <cstddef>
#include <string>

namespace earful::cli {

/// Whether the stream is a terminal that understands cursor movement.
bool is_terminal(int descriptor);
bool colour_allowed();
/// At least 2.
std::size_t terminal_columns(int descriptor);

/// "4:07", or "1:04:07".
std::string clock_text(double seconds);

}  // namespace earful::cli
