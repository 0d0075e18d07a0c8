#pragma once

#include <filesystem>
#include <string>
#include <vector>

// From the files and folders that a user names to inputs with distinct names.
namespace earful {

struct Input {
    std::string path;  ///< "-" for standard input.
    /// Of its results: relative, without an extension, and unique in its list.
    std::filesystem::path name;
    /// Those that the input only names, as a session's events do, if the results depend on them.
    std::vector<std::filesystem::path> recordings{};
};

struct InputList {
    std::vector<Input> inputs;
    std::vector<std::string> problems;  ///< Folders that could not be read, as error messages.
    std::size_t other_files = 0;  ///< Found in folders, and not audio or video by their names.
    bool has_folders = false;
};

/// Replaces each folder by the audio and video below it, in the order of their names, and drops
/// repeats. Names mirror the folders. Those that would be the same get their folders, or else their
/// extensions, to tell them apart.
InputList list_inputs(const std::vector<std::string>& typed);

/// The names that another list may have given the input: with any of its folders, its extension or
/// a number, or with none. `path` need not exist.
std::vector<std::filesystem::path> possible_names_of(const std::string& path);

/// The paths in a text file, or standard input for "-": one a line, or ended by NUL bytes.
std::vector<std::string> read_path_list(const std::string& path);

/// One of `count` disjoint shares of a list. Shares 0 and `count` are the same.
struct Shard {
    std::size_t index = 0;
    std::size_t count = 1;

    bool holds(std::size_t position) const { return (position + 1) % count == index % count; }
};

}  // namespace earful
