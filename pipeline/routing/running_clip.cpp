#include "pipeline/routing/running_clip.h"

#include "pipeline/routing/passage.h"
#include "pipeline/transcript/repetition.h"

namespace earful::routing {

namespace {

/// The model may write nothing for a clip that starts within a word.
std::vector<float> from_a_pause(std::span<const float> lead) {
    if (lead.empty()) return {};
    return {lead.begin() + Passage(lead, {}).quietest_in({0, std::ssize(lead) / 3}), lead.end()};
}

}  // namespace

RunningClip::RunningClip(const SpeechModel& model, std::span<const float> lead)
    : model_(&model), lead_(from_a_pause(lead)) {}

void RunningClip::start_again(Samples longest_lead) {
    constexpr Samples shortest_lead = milliseconds(1500);  // Less is mostly the pause.
    clip_.reset();
    if (std::ssize(lead_) <= longest_lead) return;
    const Samples kept = longest_lead < shortest_lead ? 0 : longest_lead;
    lead_ = from_a_pause(std::span(lead_).last(static_cast<std::size_t>(kept)));
}

bool RunningClip::admits_rival() {
    if (clip_->length() < next_rival_at_) return false;
    next_rival_at_ = clip_->length() + milliseconds(1000);
    return true;
}

Recognition RunningClip::decode(std::span<const float> audio, const std::string& language,
                                std::shared_ptr<const TermTree> terms, Context& context) {
    if (!clip_) {
        clip_ = model_->open_clip();
        clip_->append(lead_);
    }
    clip_->append(audio.subspan(clip_->audio().size() - lead_.size()));
    DecodeRequest request;
    request.language = language;
    request.terms = std::move(terms);
    request.detail = Detail::words;
    request.most_tokens = most_tokens_in(clip_->length());
    request.circumstances.goes_on = true;  // Even after a pause, it may.
    Recognition recognition = clip_->decode(request, context);

    const Samples start = std::ssize(lead_);
    // The decoder may time the clip's first word in the lead's last pause, and the lead's last word
    // too. Where that one's sound starts tells them apart.
    const auto is_of_lead = [&](const Word& word) {
        return std::min(word.time.start, word.exact_time().start) < start - milliseconds(300);
    };
    const auto in_clip = [&](Interval time) {
        return Interval{std::max<Samples>(0, time.start - start),
                        std::max<Samples>(0, time.end - start)};
    };
    for (Phrase& phrase : recognition.phrases) {
        std::erase_if(phrase.words, is_of_lead);
        for (Word& word : phrase.words) {
            const Interval decoded = in_clip(word.time);
            word.time = in_clip(word.exact_time());
            if (word.correction) word.correction = Interval();
            word.move_to(decoded);
        }
    }
    return recognition;
}

}  // namespace earful::routing
