#include "pipeline/live/pass.h"

#include <utility>

#include "pipeline/clips/noise.h"

namespace earful {
namespace {

/// Also settles the job's language.
ClipTask::Opened open_clip(ClipJob& job, const SpeechModel& model, Context& context) {
    KeptClip& clip = *job.kept;
    if (!clip) clip = model.open_quick_clip();
    clip->append(std::span(job.audio).subspan(clip->audio().size()));
    if (job.detects_language) job.language_scores = clip->detect_language(context);
    if (job.detects_language && job.request.language.empty()) {
        job.evidence.add(job.language_scores, job.time.length());
        job.request.language = job.evidence.leader();
    }
    return {clip, job.request};
}

void take_result(ClipJob& job, ClipStream& clip, Recognition recognition, Context& context) {
    job.is_routine = recognition.is_routine;
    job.is_noise = job.request.prefix.empty() && recognition.omissions.empty() &&
                   is_noise(recognition, silence_in(clip, recognition, job.time.length(), context));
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

std::vector<ClipTask> Pass::tasks(const SpeechModel& model) {
    std::vector<ClipTask> all;
    all.reserve(jobs.size());
    for (ClipJob& job : jobs)
        all.push_back({std::bind_front(open_clip, std::ref(job), std::cref(model)),
                       std::bind_front(take_result, std::ref(job))});
    return all;
}

Priority Pass::priority() const {
    return jobs.front().request.circumstances.goes_on ? Priority::live_draft : Priority::live_final;
}

}  // namespace earful
