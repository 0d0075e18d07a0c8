#include "app/cli/inputs.h"

#include <algorithm>
#include <map>

#include "support/error.h"
#include "support/file.h"

namespace earful::cli {
namespace fs = std::filesystem;

Outputs::Outputs(const std::vector<std::string>& inputs, std::vector<std::string> extensions,
                 fs::path folder, Console& console)
    : extensions_(std::move(extensions)), folder_(std::move(folder)), console_(console) {
    if (std::count(inputs.begin(), inputs.end(), "-") > 1) {
        fail<UsageError>("standard input can be read only once; give - once");
    }
    if (folder_.empty()) return;
    std::error_code ignored;
    for (const auto& extension : extensions_) {
        if (folder_.extension() == "." + extension && !fs::is_directory(folder_, ignored)) {
            fail<UsageError>("-o takes a folder; to write the file {0}, use `> {0}`",
                             folder_.string());
        }
    }
    std::map<fs::path, std::string> writers;
    for (const auto& input : inputs) {
        for (const auto& extension : extensions_) {
            const fs::path path = path_for(input, extension);
            refuse_to_overwrite(input, path);
            if (const auto [first, is_new] = writers.emplace(path, input); !is_new) {
                fail<UsageError>(
                    "{} and {} would both be written to {}; run them with different -o",
                    first->second, input, path.string());
            }
        }
    }
}

fs::path Outputs::path_for(const std::string& input, std::string_view extension) const {
    const std::string stem = input == "-" ? "stdin" : fs::path(input).stem().string();
    return folder_ / fmt::format("{}.{}", stem, extension);
}

void Outputs::prepare(const std::string& input) const {
    if (folder_.empty()) return;
    create_folder(folder_);
    for (const auto& extension : extensions_) check_writable(path_for(input, extension));
}

void Outputs::write(const std::string& input, std::string_view extension,
                    std::string_view content) const {
    if (folder_.empty()) return console_.result(content);
    write_file_atomically(path_for(input, extension), content);
}

void refuse_to_overwrite(const std::string& input, const fs::path& output) {
    std::error_code ignored;
    if (fs::equivalent(input, output, ignored)) {
        fail<UsageError>("the output {} is the input itself; choose another", output.string());
    }
}

ExitStatus for_each_input(const std::vector<std::string>& inputs, const Outputs& outputs,
                          const Context& context, const std::function<void()>& load,
                          const std::function<void(AudioReader&)>& process) {
    enum class Models : std::uint8_t { absent, loading, ready };
    Models models = Models::absent;
    ExitStatus status = done;
    for (const auto& input : inputs) {
        try {
            AudioReader audio(input, context.console, context.cancellation);
            outputs.prepare(input);
            if (models == Models::absent) {
                models = Models::loading;
                load();
                models = Models::ready;
            }
            process(audio);
        } catch (const Error& error) {
            if (models == Models::loading) throw;
            context.console.error(error.what());
            status = failed;
        }
        context.cancellation.throw_if_requested();
    }
    return status;
}

}  // namespace earful::cli
