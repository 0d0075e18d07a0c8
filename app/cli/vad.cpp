#include "app/cli/batch.h"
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

class Segmenting final : public Worker {
public:
    Segmenting(const VadCommand& command, const Context& context)
        : command_(command),
          context_(context),
          compute_(command.compute.precision, command.compute.threads) {}

    std::unique_ptr<AudioReader> open(const std::string& path) override {
        return std::make_unique<AudioReader>(path, context_.console, context_.cancellation,
                                             DecoderOptions{.track = command_.batch.track});
    }

    std::string prepare() override {
        if (wants_probabilities()) check_writable(command_.probabilities_path);
        detector_ = load_detector(command_.gate, compute_, context_.console, context_.cancellation);
        return fmt::format("vad {} {} {}", detector_.name, detector_.identity,
                           command_.batch.track);
    }

    void start(std::unique_ptr<AudioReader> audio, Delivery delivery) override {
        std::vector<float> probabilities;
        Segmentation segmentation;
        try {
            segmentation = find_speech(
                *audio, detector_, wants_probabilities() ? &probabilities : nullptr,
                context_.console.audio_progress(audio->source(), audio->stated_duration()));
        } catch (const Error& error) {
            return delivery.fail(error);
        }
        delivery.deliver({to_json(segmentation)}, segmentation.duration);
        if (wants_probabilities())
            write_file_atomically(command_.probabilities_path, one_a_line(probabilities));
    }

private:
    bool wants_probabilities() const { return !command_.probabilities_path.empty(); }

    const VadCommand& command_;
    const Context& context_;
    Compute compute_;
    NamedDetector detector_;
};

}  // namespace

ExitStatus run(const VadCommand& command, const Context& context) {
    BatchOptions options = command.batch;
    options.redo = options.redo || !command.probabilities_path.empty();
    Batch batch("vad", options, {command.format}, context);
    if (!command.probabilities_path.empty()) {
        if (batch.inputs().size() != 1)
            fail<UsageError>("--probabilities takes one input; run each alone");
        refuse_to_overwrite(batch.inputs().front().path, command.probabilities_path);
    }
    Segmenting worker(command, context);
    return batch.run(worker);
}

}  // namespace earful::cli
