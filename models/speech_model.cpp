#include "models/speech_model.h"

namespace earful {

Recognition SpeechModel::decode(ClipStream& clip, DecodeRequest request,
                                const Cancellation& cancellation) {
    const auto batch = open_batch();
    batch->add(clip, std::move(request), cancellation);
    for (;;) {
        cancellation.throw_if_requested();
        auto finished = batch->step();
        if (!finished.empty()) return std::move(finished.front().recognition);
    }
}

}  // namespace earful
