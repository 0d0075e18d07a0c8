#include "helpers/forced_logits.h"

#include "models/decoding/search_batch.h"
#include "models/speech/conformer/encoder.h"
#include "models/speech/families.h"
#include "models/speech/parakeet/transducer.h"

namespace earful::test {
namespace {

std::vector<float> transducer_logits(ModelFiles& files, const Settings& settings, Compute& compute,
                                     std::span<const float> audio, std::vector<Token> forced) {
    Context context;
    const Cancellation& never = Cancellation::never();
    const parakeet::Config config(settings);
    const Checkpoint checkpoint(require_weights(files));
    const conformer::Encoder encoder(checkpoint, "encoder", config.encoder, compute, never);
    const parakeet::Transducer transducer(checkpoint, config, compute);
    auto values = transducer.project(encoder.encode(audio, context));
    const MatrixView frames(values, config.width);

    std::vector<float> logits;
    MatrixScratch scratch;
    auto state = transducer.start();
    forced.push_back(0);
    for (const Token token : forced) {
        const auto row = transducer.join(frames.slice_rows(frames.rows() / 2, 1), state, scratch);
        logits.insert(logits.end(), row.flat().begin(), row.flat().end());
        transducer.follow(token, state);
    }
    return logits;
}

}  // namespace

std::vector<float> forced_logits(const std::string& model, Compute& compute,
                                 std::span<const float> audio, const std::vector<Token>& forced) {
    Context context;
    Observer silent;
    const Cancellation& never = Cancellation::never();
    const auto files = locate_model(model, silent, never);
    const Settings settings(files->require({"config.json"}));
    if (settings.text("model_type") == "parakeet_tdt")
        return transducer_logits(*files, settings, compute, audio, forced);

    const auto recogniser = find_recogniser(model, silent, never)->load(compute, never);
    const auto clip = recogniser->open_clip();
    clip->append(audio);
    DecodeRequest request;
    request.language = "en";
    request.draft = forced;
    GreedySearch search(request, dynamic_cast<SearchedClip&>(*clip).start_search(request, context));
    const DecoderInput input = search.next_input();
    const auto logits =
        dynamic_cast<SearchedClip&>(*clip).decoder().decode({&input, 1}, context).flat();
    return {logits.begin(), logits.end()};
}

}  // namespace earful::test
