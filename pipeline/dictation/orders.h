#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

// How the resident dictation program is told what to do. An order is its name on a line. The answer
// starts with one of the two marks, and ends when the socket closes.
namespace earful::dictation {

enum class Order : std::uint8_t { start, stop, toggle, cancel, last, status, quit };

inline constexpr std::array<std::string_view, 7> order_names{"start", "stop",   "toggle", "cancel",
                                                             "last",  "status", "quit"};
inline constexpr char success_mark = '+';
inline constexpr char failure_mark = '-';

/// The resident finds what the command line chose in variables with this start, and then the name
/// of a setting. Unlike arguments, those are hidden from other users.
inline constexpr std::string_view choice_prefix = "EARFUL_DICTATE_";

std::filesystem::path socket_path();

/// The answer, once the order is carried out. Nothing if the resident is not running. Throws Error.
std::optional<std::string> give(Order order);

}  // namespace earful::dictation
