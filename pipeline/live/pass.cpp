#include "pipeline/live/pass.h"

#include <algorithm>

#include "pipeline/noise.h"

namespace earful {
namespace {

/// Enough that a stray "okay" changes nothing, and little enough that two sentences do.
constexpr double language_memory = 8.0 * sample_rate;

void take_result(ClipJob& job, ClipStream& clip, Recognition recognition,
                 const Cancellation& cancellation) {
    job.is_noise =
        job.request.prefix.empty() && is_noise(recognition, clip.silence_probability(cancellation));
    if (job.is_noise) return;
    job.cut_off = recognition.cut_off;
    std::size_t tokens = 0;
    for (Phrase& phrase : recognition.phrases) {
        for (Word& word : phrase.words) {
            tokens += word.tokens.size();
            if (tokens <= job.request.prefix.size() || is_cry(word)) continue;
            word.time = {job.time.start + word.time.start, job.time.start + word.time.end};
            job.words.push_back(std::move(word));
        }
    }
}

}  // namespace

void LanguageEvidence::add(const std::vector<LanguageScore>& scores, Samples length) {
    for (const auto& [language, probability] : scores) {
        samples_[language] += probability * static_cast<double>(length);
    }
    double total = 0;
    for (const auto& [language, share] : samples_) total += share;
    for (auto& [language, share] : samples_)
        share *= language_memory / std::max(language_memory, total);
}

std::string LanguageEvidence::choose(const std::vector<LanguageScore>& scores,
                                     Samples length) const {
    LanguageEvidence all = *this;
    all.add(scores, length);
    return std::max_element(all.samples_.begin(), all.samples_.end(),
                            [](const auto& a, const auto& b) { return a.second < b.second; })
        ->first;
}

void Pass::run(Recogniser& recogniser, const Cancellation& cancellation) {
    std::map<const ClipStream*, std::pair<std::unique_ptr<ClipStream>, ClipJob*>> running;
    const auto batch = recogniser.open_batch();
    for (auto next = jobs.begin(); next != jobs.end() || !running.empty();) {
        for (; next != jobs.end() && batch->size() < batch->capacity(); ++next) {
            auto clip = next->quick ? recogniser.open_quick_clip() : recogniser.open_clip();
            clip->append(next->audio);
            if (next->detects_language) next->language_scores = clip->detect_language(cancellation);
            if (next->request.language.empty()) {
                next->request.language =
                    next->evidence.choose(next->language_scores, next->time.length());
            }
            batch->add(*clip, next->request, cancellation);
            const ClipStream* key = clip.get();
            running[key] = {std::move(clip), &*next};
        }
        cancellation.throw_if_requested();
        for (auto& [clip, recognition] : batch->step()) {
            const auto& [stream, job] = running.at(clip);
            take_result(*job, *stream, std::move(recognition), cancellation);
            running.erase(clip);
        }
    }
}

}  // namespace earful
