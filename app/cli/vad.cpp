#include "app/cli/commands.h"
#include "app/cli/inputs.h"
#include "pipeline/formats/json.h"
#include "pipeline/segmentation.h"
#include "support/error.h"
#include "support/file.h"

namespace earful::cli {
namespace {

std::string one_a_line(const std::vector<float>& probabilities) {
    std::string text;
    for (const float probability : probabilities) text += fmt::format("{:.6f}\n", probability);
    return text;
}

}  // namespace

ExitStatus run(const VadCommand& command, const Context& context) {
    Console& console = context.console;
    const Outputs outputs(command.inputs, {command.format}, command.output_folder, console);
    const bool wants_probabilities = !command.probabilities_path.empty();
    if (wants_probabilities) {
        if (command.inputs.size() > 1)
            fail<UsageError>("--probabilities takes one input; run each alone");
        refuse_to_overwrite(command.inputs.front(), command.probabilities_path);
    }
    Compute compute(command.compute.precision, command.compute.threads);
    NamedDetector detector;

    const auto load = [&] {
        if (wants_probabilities) check_writable(command.probabilities_path);
        detector = load_detector(command.gate, compute, console, context.cancellation);
    };
    return for_each_input(command.inputs, outputs, context, load, [&](AudioReader& audio) {
        std::vector<float> probabilities;
        const Segmentation segmentation =
            find_speech(audio, detector, wants_probabilities ? &probabilities : nullptr,
                        console.audio_progress(audio.source(), audio.stated_duration()));
        outputs.write(audio.source(), command.format, to_json(segmentation));
        if (wants_probabilities) {
            write_file_atomically(command.probabilities_path, one_a_line(probabilities));
        }
    });
}

}  // namespace earful::cli
