#include "app/cli/batch.h"
#include "app/cli/transcript_output.h"
#include "pipeline/formats/transcript_formats.h"
#include "pipeline/formats/transcript_reader.h"

namespace earful::cli {

ExitStatus run(const ExportCommand& command, const Context& context) {
    const std::filesystem::path folder = command.output_folder;
    const auto formats = checked_formats(command.formats, !folder.empty());
    refuse_file_as_folder(folder, formats);
    const InputList list = list_inputs(command.inputs);
    if (list.has_folders)
        fail<UsageError>("export takes transcripts, not folders; name the .json files");
    if (folder.empty() && list.inputs.size() > 1) refuse_to_join(formats.front());
    const auto output = [&](const Input& input, const std::string& format) {
        return folder / fmt::format("{}.{}", input.name.string(), format);
    };
    for (const Input& input : list.inputs) {
        for (const auto& format : formats) {
            if (!folder.empty()) refuse_to_overwrite(input.path, output(input, format));
        }
    }

    ExitStatus status = done;
    for (const Input& input : list.inputs) try {
            context.cancellation.throw_if_requested();
            const Transcript transcript = read_transcript(input.path);
            for (const auto& format : formats) {
                const std::string content =
                    find_transcript_format(format).write(transcript, command.formats.cues);
                if (folder.empty()) {
                    context.console.result(content);
                } else {
                    create_folder(output(input, format).parent_path());
                    write_file_atomically(output(input, format), content);
                }
            }
        } catch (const Error& error) {
            context.console.error(error.what());
            status = failed;
        }
    return status;
}

}  // namespace earful::cli
