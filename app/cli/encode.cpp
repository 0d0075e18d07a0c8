#include "app/cli/batch.h"
#include "pipeline/clips/clip_encoding.h"
#include "support/platform/file.h"

namespace earful::cli {

ExitStatus run(const EncodeCommand& command, const Invocation& context) {
    refuse_to_overwrite(command.input, command.output);
    AudioReader audio(command.input, context.console, context.cancellation);
    check_writable(command.output);
    Compute compute(command.compute.precision, command.compute.threads);
    write_file_atomically(
        command.output,
        encode_clip(audio, command.model, compute, context.console, context.cancellation),
        Audience::of(command.input));
    return done;
}

}  // namespace earful::cli
