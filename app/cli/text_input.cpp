#include "app/cli/text_input.h"

#include "pipeline/files/serial_transcriber.h"
#include "support/text.h"

namespace earful::cli {

std::vector<Document> read_inputs(const TextInputOptions& options, const ComputeOptions& compute,
                                  const Invocation& context) {
    std::vector<Document> documents;
    std::optional<SerialTranscriber> transcriber;
    for (const std::string& path : options.inputs) try {
            context.cancellation.throw_if_requested();
            if (std::error_code ignored; std::filesystem::is_directory(path, ignored))
                fail("{} is a folder; name its transcripts, as in {}", path,
                     (std::filesystem::path(path) / "*.json").string());
            if (is_text_input(path) || !std::filesystem::is_regular_file(path)) {
                documents.push_back(read_document(path, context.console));
                continue;
            }
            Observer silent;
            const auto duration = AudioReader(path, silent, context.cancellation).stated_duration();
            if (!transcriber)
                transcriber.emplace(options.transcriber, compute.threads, context.console,
                                    context.cancellation);
            SerialTranscriber::Hooks hooks;
            hooks.progress = context.console.audio_progress(path, duration);
            documents.emplace_back(transcriber->transcribe(path, std::move(hooks),
                                                           {options.track, Channels::mixed, {}}),
                                   path);
            context.console.clear_bar();
        } catch (const UsageError&) {
            throw;
        } catch (const Error& error) {
            context.console.error(error);
        }
    return documents;
}

std::vector<std::string> checked_labels(const std::vector<std::string>& typed) {
    std::vector<std::string> labels;
    for (const std::string& one : typed) {
        const std::string label(trim(normalised(one)));
        if (label.empty()) fail<UsageError>("a label is empty; give them as in person,place");
        if (std::ranges::count(labels, label) == 0) labels.push_back(label);
    }
    return labels;
}

}  // namespace earful::cli
