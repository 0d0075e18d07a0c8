#include "models/decoding/search_batch.h"

#include "support/profile.h"

namespace earful {

PromptScores::PromptScores(std::span<float> logits, const std::map<std::string, Token>& codes,
                           Token no_speech, const Kernels& kernels) {
    std::vector<float> shares;
    shares.reserve(codes.size());
    for (const auto& [code, token] : codes) shares.push_back(logits[token]);
    kernels.softmax(shares.data(), shares.size());
    for (const auto& [code, token] : codes) languages.push_back({code, shares[languages.size()]});
    std::ranges::stable_sort(
        languages, [](const auto& a, const auto& b) { return a.probability > b.probability; });
    kernels.softmax(logits.data(), logits.size());
    silence = logits[no_speech];
}

Recognition SearchedClip::decode(const DecodeRequest& request, Context& context) {
    SearchBatch batch(decoder_, compute_, 1);
    batch.add(*this, request, context);
    for (;;) {
        context.checkpoint();
        if (auto finished = batch.step(context); !finished.empty())
            return std::move(finished.front().recognition);
    }
}

std::size_t SearchBatch::clips_within(std::size_t bytes, std::size_t bytes_per_clip) {
    constexpr std::size_t most_clips = 8;
    return std::clamp<std::size_t>(bytes / bytes_per_clip, 1, most_clips);
}

void SearchBatch::add(ClipStream& clip, const DecodeRequest& request, Context& context) {
    auto& own = dynamic_cast<SearchedClip&>(clip);
    slots_.push_back({&own,
                      GreedySearch(request, own.start_search(request, context)),
                      request.detail == Detail::words,
                      std::nullopt,
                      {}});
    if (request.beams > 1) slots_.back().beams.emplace(slots_.back().search, request.beams);
}

void SearchBatch::remove(const ClipStream& clip) {
    std::erase_if(slots_, [&](const Slot& slot) { return slot.clip == &clip; });
}

void SearchBatch::advance(Slot& slot) const {
    const Kernels& kernels = compute_.kernels();
    if (!slot.beams) return slot.search.advance(slot.logits, kernels);
    if (const auto best = slot.beams->advance(slot.logits, kernels)) {
        slot.search.dictate(*best);
        slot.beams.reset();
    }
}

std::vector<DecodeBatch::Finished> SearchBatch::step(Context& context) {
    const StageScope stage(Stage::search);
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
    const MatrixView logits = decoder_.decode(inputs_, context);
    for (std::size_t i = 0, row = 0; i < slots_.size(); row += rows[i++]) {
        slots_[i].logits = logits.slice_rows(row, rows[i]);
    }
    compute_.pool().for_each(slots_.size(), [&](std::size_t i) { advance(slots_[i]); });

    std::vector<Finished> finished;
    for (const Slot& slot : slots_) {
        if (slot.search.finished())
            finished.push_back({slot.clip, slot.clip->read(slot.search, slot.with_words)});
    }
    std::erase_if(slots_, [](const Slot& slot) { return slot.search.finished(); });
    return finished;
}

}  // namespace earful
