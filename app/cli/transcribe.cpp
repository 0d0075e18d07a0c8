#include <algorithm>
#include <optional>

#include "app/cli/commands.h"
#include "app/cli/inputs.h"
#include "pipeline/formats/transcript_formats.h"
#include "support/error.h"

namespace earful::cli {
namespace {

std::vector<std::string> checked_formats(const TranscribeCommand& command) {
    std::vector<std::string> names;
    for (const auto& typed : command.formats) {
        const TranscriptFormat& format = find_transcript_format(typed);
        if (command.output_folder.empty() && command.inputs.size() > 1 && !format.can_be_joined) {
            fail<UsageError>("{} needs a file for each input; add -o DIR", format.name);
        }
        if (std::find(names.begin(), names.end(), format.name) == names.end()) {
            names.emplace_back(format.name);
        }
    }
    if (command.output_folder.empty() && names.size() > 1) {
        fail<UsageError>("several formats need a file each; add -o DIR");
    }
    return names;
}

}  // namespace

ExitStatus run(const TranscribeCommand& command, const Context& context) {
    Console& console = context.console;
    const auto formats = checked_formats(command);
    const Outputs outputs(command.inputs, formats, command.output_folder, console);
    Compute compute(command.compute.precision, command.compute.threads);
    std::optional<Transcriber> transcriber;

    const auto load = [&] {
        transcriber.emplace(command.transcriber, compute, console, context.cancellation);
    };
    return for_each_input(command.inputs, outputs, context, load, [&](AudioReader& audio) {
        const Transcript transcript = transcriber->transcribe(
            audio, console.audio_progress(audio.source(), audio.stated_duration()));
        if (transcript.segments.empty()) {
            console.notice(fmt::format("no speech was found in {}", audio.source()));
        }
        for (const auto& name : formats) {
            outputs.write(audio.source(), name, find_transcript_format(name).write(transcript));
        }
    });
}

}  // namespace earful::cli
