#include "models/recogniser.h"

namespace earful {

std::string text_of(std::span<const Word> words) {
    std::string text;
    for (const Word& word : words) text += word.text;
    return text;
}

Recognition Recogniser::decode(ClipStream& clip, DecodeRequest request,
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
