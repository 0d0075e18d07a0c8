#pragma once

#include <string>
#include <vector>

namespace earful::cli {

/// A value that names a file stands for that file's contents. Throws Error.
std::vector<std::string> term_lists(const std::vector<std::string>& typed);

}  // namespace earful::cli
