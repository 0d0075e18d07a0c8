#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Starting a program that stays, and talking to it. On Windows, none is ever found.
namespace earful {

/// Whether the other end of a local socket is a program of this user's.
bool is_own_user_at(int socket);

/// Sends a line to the local socket, and returns all that comes back. Nothing if no program
/// listens there. Throws Error if it is another user's, and Cancelled at Ctrl-C.
std::optional<std::string> ask_resident(const std::filesystem::path& socket, std::string_view line);

/// Replaces this process with a program that is beside it or on the PATH, with further variables
/// in its environment. Returns only if there is no such program.
void become_program(const std::string& name, const std::vector<std::string>& arguments,
                    const std::map<std::string, std::string>& variables);

}  // namespace earful
