#include "pipeline/live/pass.h"

#include <algorithm>
#include <utility>

#include "pipeline/clips/decode_queue.h"
#include "pipeline/clips/noise.h"

namespace earful {
namespace {

/// Also settles the job's language.
std::shared_ptr<ClipStream> open_clip(ClipJob& job, SpeechModel& recogniser,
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
        job.request.prefix.empty() && recognition.omissions.empty() &&
        is_noise(recognition, silence_in(clip, recognition, job.time.length(), cancellation));
    if (job.is_noise) return;
    job.cut_off = recognition.cut_off;
    if (!recognition.omissions.empty()) job.omitted_for = recognition.omissions.back().reason;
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

void Pass::run(SpeechModel& recogniser, const Cancellation& cancellation) {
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
