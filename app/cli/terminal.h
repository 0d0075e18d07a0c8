#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace earful::cli {

/// Whether the stream is a terminal that understands cursor movement.
bool is_terminal(int descriptor);
bool colour_allowed();
/// At least 2.
std::size_t terminal_columns(int descriptor);

/// "4:07", or "1:04:07".
std::string clock_text(double seconds);

/// A progress line that fits in `columns`. Without a share done, it has only name and figures.
std::string bar_line(std::string_view name, std::optional<double> share, const std::string& figures,
                     std::size_t columns);

}  // namespace earful::cli
