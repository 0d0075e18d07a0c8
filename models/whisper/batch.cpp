#include "models/whisper/batch.h"

#include "models/whisper/alignment.h"
#include "models/whisper/phrases.h"

namespace earful::whisper {

std::size_t Batch::capacity() const {
    // Clips share the weights but not their keys and values, which soon dominate both the reads and
    // the memory.
    constexpr std::size_t most_clips = 8;
    constexpr std::size_t most_cache_bytes = std::size_t{1} << 30U;
    const Config& config = network_.config();
    const std::size_t bytes_per_clip =
        (config.encoder.positions + config.decoder.positions) *
        KeyValueCache::bytes_per_frame(config.decoder.layers, config.decoder.attention,
                                       CacheUse::decoding, network_.compute());
    return std::clamp<std::size_t>(most_cache_bytes / bytes_per_clip, 1, most_clips);
}

void Batch::add(ClipStream& clip, DecodeRequest request, const Cancellation& cancellation) {
    auto& own = dynamic_cast<Clip&>(clip);
    slots_.push_back({&own,
                      GreedySearch(request, vocabulary_, network_.config(), network_.make_past(),
                                   own.encoded(cancellation)),
                      std::nullopt,
                      {}});
    if (request.beams > 1)
        slots_.back().beams.emplace(slots_.back().search, request.beams, network_,
                                    vocabulary_.control());
}

void Batch::advance(Slot& slot) const {
    const Kernels& kernels = network_.compute().kernels();
    if (!slot.beams) return slot.search.advance(slot.logits, kernels);
    if (const auto best = slot.beams->advance(slot.logits, kernels)) {
        slot.search.dictate(*best);
        slot.beams.reset();
    }
}

std::vector<DecodeBatch::Finished> Batch::step() {
    if (slots_.empty()) return {};
    inputs_.clear();
    std::vector<std::size_t> rows;
    for (Slot& slot : slots_) {
        if (slot.beams) {
            rows.push_back(slot.beams->add_inputs(inputs_));
        } else {
            rows.push_back(inputs_.emplace_back(slot.search.next_input()).scored);
        }
    }
    const MatrixView logits = network_.decode(inputs_);
    for (std::size_t i = 0, row = 0; i < slots_.size(); row += rows[i++]) {
        slots_[i].logits = logits.slice_rows(row, rows[i]);
    }
    network_.compute().pool().for_each(slots_.size(), [&](std::size_t i) { advance(slots_[i]); });

    std::vector<Finished> finished;
    for (const Slot& slot : slots_) {
        if (slot.search.finished()) finished.push_back({slot.clip, read_result(slot)});
    }
    std::erase_if(slots_, [](const Slot& slot) { return slot.search.finished(); });
    return finished;
}

Recognition Batch::read_result(const Slot& slot) const {
    const GreedySearch& search = slot.search;
    const Samples length = slot.clip->length();
    std::optional<TimedTokens> timed;
    if (search.times_words()) {
        timed = {align_tokens(search, length, vocabulary_, network_.compute()),
                 search.probabilities(), search.forced()};
    }
    Recognition result =
        read_phrases(search.generated(), search.ended(), length, vocabulary_, timed);
    result.confidence = search.confidence();
    return result;
}

}  // namespace earful::whisper
