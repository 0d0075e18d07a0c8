#include "app/cli/text_input.h"

#include "pipeline/text/unused_corrections.h"
#include "support/platform/file.h"
#include "support/text.h"

namespace earful::cli {

std::vector<Document> read_inputs(const TextInputOptions& options, const ComputeOptions& compute,
                                  const Invocation& context) {
    std::vector<Document> documents;
    const auto engine = Engine::shared(compute.threads);
    std::shared_ptr<FilePlan> plan;
    CorrectionsBeside corrections;
    for (const std::string& path : options.inputs) try {
            context.cancellation.throw_if_requested();
            if (is_folder(path))
                fail("{} is a folder; name its transcripts, as in {}", path,
                     (std::filesystem::path(path) / "*.json").string());
            if (is_text_input(path) || path.ends_with(".tsv") ||
                !std::filesystem::is_regular_file(path)) {
                documents.push_back(read_document(path, context.console));
                corrections.warn_of_any(documents.back(), context.console);
                continue;
            }
            auto audio = open_recording(path, context.cancellation, options.track);
            const auto duration = audio->stated_duration();
            if (!plan)
                plan = engine->plan(options.transcriber, context.console, context.cancellation);
            const auto job = engine->submit(plan, std::move(audio), context.console);
            documents.emplace_back(
                job->wait(context.console, context.console.audio_progress(path, duration)), path);
            context.console.clear_bar();
            warn_of_edited_results_of(path, documents.back().text(), context.console);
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
