#include "pipeline/live/pass.h"

#include <algorithm>
#include <utility>

#include "pipeline/decode_queue.h"
#include "pipeline/noise.h"

namespace earful {
namespace {

/// Enough that a stray "okay" changes nothing, and little enough that two sentences do.
constexpr double language_memory = 8.0 * sample_rate;

/// Also settles the job's language.
std::shared_ptr<ClipStream> open_clip(ClipJob& job, Recogniser& recogniser,
                                      const Cancellation& cancellation) {
    KeptClip& kept = *job.kept;
    if (!kept.stream || kept.quick != job.quick)
        kept = {job.quick ? recogniser.open_quick_clip() : recogniser.open_clip(), 0, job.quick};
    kept.stream->append(
        std::span(job.audio).subspan(std::exchange(kept.samples, job.audio.size())));
    if (!job.detects_language) return kept.stream;
    job.language_scores = kept.stream->detect_language(cancellation);
    if (job.request.language.empty())
        job.request.language = job.evidence.choose(job.language_scores, job.time.length());
    return kept.stream;
}

void take_result(ClipJob& job, ClipStream& clip, Recognition recognition,
                 const Cancellation& cancellation) {
    job.is_noise =
        job.request.prefix.empty() &&
        is_noise(recognition, silence_in(clip, recognition, job.time.length(), cancellation));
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
    DecodeQueue queue(recogniser, 0, cancellation);
    for (ClipJob& job : jobs) {
        queue.add({[&] {
                       auto clip = open_clip(job, recogniser, cancellation);
                       return std::pair(std::move(clip), job.request);
                   },
                   [&](ClipStream& clip, Recognition recognition) {
                       take_result(job, clip, std::move(recognition), cancellation);
                   }});
    }
    while (!queue.empty()) queue.advance();
}

}  // namespace earful
