#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "app/cli/commands.h"
#include "audio/audio_reader.h"

namespace earful::cli {

/// Where each input's results go: standard output, or a folder.
class Outputs {
public:
    /// Throws UsageError if two results would share a file, or one would replace an input.
    Outputs(const std::vector<std::string>& inputs, std::vector<std::string> extensions,
            std::filesystem::path folder, Console& console);

    /// Creates the folder, and fails now if this input's results could not be written later.
    void prepare(const std::string& input) const;
    void write(const std::string& input, std::string_view extension,
               std::string_view content) const;

private:
    std::filesystem::path path_for(const std::string& input, std::string_view extension) const;

    std::vector<std::string> extensions_;
    std::filesystem::path folder_;
    Console& console_;
};

/// Throws UsageError if `output` is the same file as `input`.
void refuse_to_overwrite(const std::string& input, const std::filesystem::path& output);

/// Runs `process` on each input. One that fails is reported, and the rest go on.
/// `load` runs once, and only when an input has opened, so a mistyped name never starts a download.
ExitStatus for_each_input(const std::vector<std::string>& inputs, const Outputs& outputs,
                          const Context& context, const std::function<void()>& load,
                          const std::function<void(AudioReader&)>& process);

}  // namespace earful::cli
